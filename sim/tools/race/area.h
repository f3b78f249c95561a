/*
 * The detector's part of the segment: a pool, which starts with a header, and a shadow for each PE.
 * They are sparse, and other jobs do not have them.
 */
#ifndef SIM_TOOLS_RACE_AREA_H
#define SIM_TOOLS_RACE_AREA_H

#include "sim/segment/segment.h"
#include "sim/tools/race/link.h"

/* A place in the pool, in units; 0 is none. */
typedef uint32_t race_ref;

/* A thread's place in the job's clocks: see thread.h. */
typedef uint16_t race_thread_id;

enum {
    RACE_UNIT = 32,
    RACE_SMALL_UNITS = 2,
    RACE_MODULES = 32,
    RACE_SHADOW_BITS = 5, /* a shadow is 32 times its window */
    RACE_SLOT_BITS = 9,
    RACE_SLOTS = 1 << RACE_SLOT_BITS,
    RACE_THREADS = UINT16_MAX + 1,
};

/* Where a PE has loaded a file's code. */
struct race_module {
    uint64_t begin, end, inode;
};

struct race_pe {
    /* Guards this PE's shadow, the operations whose home it is, and these. */
    _Alignas(SIM_CACHE_LINE) uint32_t lock;
    race_ref spare[RACE_SMALL_UNITS], fresh, fresh_end;
    race_ref groups;           /* whose first member this is */
    uint32_t has_polled_lines; /* among those to recheck */
    uint32_t is_waiting;       /* its only thread is in the library, so none need be listed */
    sim_u64 recheck; /* the first of the lines that the owner must check again, plus one */

    _Alignas(SIM_CACHE_LINE) race_ref spare_clocks;
    uint32_t module_count;
    uint64_t last_time; /* of an earlier program on this core */
    struct race_module modules[RACE_MODULES];
    uint32_t last_slot;
    race_thread_id threads[RACE_SLOTS];
};

struct race_owner {
    uint16_t pe, slot;
};

struct race_header {
    uint64_t units_used;
    race_ref job_clock;    /* guarded by PE 0's lock */
    uint32_t more_threads; /* than the PEs' main ones */
    struct race_owner owners[RACE_THREADS];
    struct race_pe pes[];
};

/* Where they lie in the segment. */
struct race_plan {
    uint64_t pool_at;
    size_t pool_bytes;
    uint64_t (*shadow_at)(int pe);
    bool has_old_link; /* the program has epimesh_race_1 */
};

struct race_area {
    struct race_plan plan;
    struct race_header *header;
    uint8_t *pool;
    uint8_t **shadows; /* by PE; null until they are needed */
    int held;          /* whose lock this process has, or -1 */
};

extern struct race_area sim_race_area __attribute__((visibility("hidden")));

/* The program's: see link.h. */
extern struct race_link *sim_race_link __attribute__((visibility("hidden")));

static inline bool sim_race_is_old(void)
{
    return sim_race_area.plan.has_old_link;
}

size_t sim_race_header_bytes(void);
size_t sim_race_shadow_bytes(void);

void sim_race_area_open(const struct race_plan *plan);

/* May unmap the shadow of any other PE but this one. */
uint8_t *sim_race_map_shadow(int pe);

/* Zeroed memory that is never given back: in the pool, and in this process. */
race_ref sim_race_reserve(size_t bytes);
void *sim_race_private(size_t count, size_t size);

/* Returns what an allocator gave, or ends the job if that is null. */
void *sim_race_allocated(void *memory);

/* Makes room in a private array for one more than `count` elements. */
void *sim_race_grow(void *array, size_t count, size_t size);

/* Small blocks of the PE whose lock is held. They are not zeroed. */
race_ref sim_race_allocate(size_t bytes);
void sim_race_free(race_ref block, size_t bytes);

void sim_race_spin_lock(uint32_t *lock); /* a store of 0 releases it */
void sim_race_switch_lock(int pe);

/* Takes a PE's lock, or none for -1, and gives up the last: nobody ever holds two. */
static inline void race_hold(int pe)
{
    if (sim_race_area.held != pe)
        sim_race_switch_lock(pe);
}

static inline void *race_at(race_ref ref)
{
    return sim_race_area.pool + (size_t)ref * RACE_UNIT;
}

static inline struct race_pe *race_pe(int pe)
{
    return &sim_race_area.header->pes[pe];
}

static inline struct race_owner race_owner_of(race_thread_id thread)
{
    return sim_race_area.header->owners[thread];
}

#endif
