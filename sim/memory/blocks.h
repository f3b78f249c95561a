/*
 * The heap's blocks as this PE knows them: the live ones, and freed ones until their place is
 * used again. The allocator keeps it; any thread may ask.
 */
#ifndef SIM_MEMORY_BLOCKS_H
#define SIM_MEMORY_BLOCKS_H

#include <sys/single_threaded.h>

#include "sim/abi/stack.h"
#include "sim/pe/call.h"
#include "sim/segment/segment.h"
#include "sim/util/size.h"

struct sim_block {
    uintptr_t address;
    size_t bytes;
    const void *allocated_at, *freed_at; /* call sites; the second is null while it is live */
    const struct sim_stack *allocation, *release; /* from those sites on; may be null */
    char name[SIM_NAME_BYTES];                    /* the user's label, or empty */
    unsigned label;                               /* Valgrind's handle for that, or 0 */
};

/* These take the call site from sim_call. Adding a live block again changes its size. */
void sim_blocks_add(const void *address, size_t bytes);
void sim_blocks_retire(const void *address);
void sim_blocks_clear(void);

/* The block that starts at `address` or nearest below it, and so may end before it. */
bool sim_blocks_find(const volatile void *address, struct sim_block *block);

/* Labels the block that sim_blocks_find finds. */
void sim_blocks_set_name(const void *address, const char *name);

/* Whether one live block holds all these bytes. It becomes one of the recent ones. */
bool sim_blocks_hold(const volatile void *address, size_t bytes);

struct sim_span {
    uintptr_t address;
    size_t bytes;
};

enum {
    SIM_RECENT_BLOCKS = 8
};

/* Read without a lock: a thread that sees half a change at worst misses one check. */
extern struct sim_span sim_recent_blocks[SIM_RECENT_BLOCKS] __attribute__((visibility("hidden")));

/* For a run without checks: these bytes count as one recent block from now on. */
void sim_blocks_trust(struct sim_span span);

static inline bool sim_span_holds(const struct sim_span *span, const volatile void *address,
                                  size_t bytes)
{
    return size_fits((uintptr_t)address - __atomic_load_n(&span->address, __ATOMIC_RELAXED), bytes,
                     __atomic_load_n(&span->bytes, __ATOMIC_RELAXED));
}

/* The block may be moved to the front, unless threads would then fight over that place. */
static inline bool sim_blocks_hold_recently(const volatile void *address, size_t bytes,
                                            bool to_front)
{
    for (size_t i = 0; i < SIM_RECENT_BLOCKS; i++) {
        if (!sim_span_holds(&sim_recent_blocks[i], address, bytes))
            continue;
        if (to_front && i > 0 && __libc_single_threaded) {
            const struct sim_span first = sim_recent_blocks[0];
            sim_recent_blocks[0] = sim_recent_blocks[i];
            sim_recent_blocks[i] = first;
        }
        return true;
    }
    return false;
}

#endif
