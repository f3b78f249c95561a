/*
 * The heap's blocks as this PE knows them: the live ones, and freed ones until their place is
 * used again. The allocator keeps it; any thread may ask.
 */
#ifndef SIM_BLOCKS_H
#define SIM_BLOCKS_H

#include "sim/call.h"
#include "sim/segment.h"
#include "sim/size.h"

struct sim_block {
    uintptr_t address;
    size_t bytes;
    const void *allocated_at, *freed_at; /* call sites; the second is null while it is live */
    char name[SIM_NAME_BYTES];           /* the user's label, or empty */
    unsigned label;                      /* Valgrind's handle for that, or 0 */
};

/* These take the call site from sim_call. Adding a live block again changes its size. */
void sim_blocks_add(const void *address, size_t bytes);
void sim_blocks_retire(const void *address);
void sim_blocks_clear(void);

/* The block that starts at `address` or nearest below it, and so may end before it. */
bool sim_blocks_find(const volatile void *address, struct sim_block *block);

/* Labels the block that sim_blocks_find finds. */
void sim_blocks_set_name(const void *address, const char *name);

/* The live blocks that this thread used last, the latest first. */
struct sim_recent_blocks {
    uint32_t epoch;
    struct sim_span {
        uintptr_t address;
        size_t bytes;
    } spans[4];
};

extern SIM_THREAD_LOCAL struct sim_recent_blocks sim_recent_blocks;
extern uint32_t sim_blocks_epoch __attribute__((visibility("hidden")));

bool sim_blocks_search_live(const volatile void *address, size_t bytes);

/* Whether one live block holds all these bytes. */
static inline bool sim_blocks_hold(const volatile void *address, size_t bytes)
{
    return (sim_recent_blocks.epoch == __atomic_load_n(&sim_blocks_epoch, __ATOMIC_RELAXED) &&
            size_fits((uintptr_t)address - sim_recent_blocks.spans[0].address, bytes,
                      sim_recent_blocks.spans[0].bytes)) ||
           sim_blocks_search_live(address, bytes);
}

#endif
