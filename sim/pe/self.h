/* This process as a PE: who it is, how far its life has come, and where everyone's memory is. */
#ifndef SIM_PE_SELF_H
#define SIM_PE_SELF_H

#include "sim/pe/descriptors.h"
#include "sim/segment/grid.h"

/*
 * The legal transitions, all made in self.c:
 *
 *   ATTACHED -> INITIALIZED            the first shmem_init
 *   INITIALIZED -> ATTACHED            the last shmem_finalize
 *   ATTACHED, INITIALIZED -> EXITING   shmem_global_exit
 *   any -> FORKED                      fork, in the child
 *   FORKED -> FORKED_EXITING           shmem_global_exit
 */
enum sim_life {
    SIM_LIFE_ATTACHED,
    SIM_LIFE_INITIALIZED,
    SIM_LIFE_EXITING, /* exit handlers may call the library: no tool sees that, and nothing waits */
    SIM_LIFE_FORKED,  /* not a PE: most calls are refused */
    SIM_LIFE_FORKED_EXITING,
};

/* Addresses of this process that are also in its window, from `offset`. */
struct sim_region {
    uintptr_t begin;
    size_t bytes;
    uint64_t offset;
};

enum {
    SIM_REGIONS = 4
};

/* Whose calls get no fast paths, so that the checks see them. The main thread called shmem_init. */
enum sim_watched_threads {
    SIM_WATCH_NO_THREAD,
    SIM_WATCH_OTHER_THREADS,
    SIM_WATCH_ALL_THREADS,
};

struct sim_self {
    /* Derived from `life` and the active tools. Only sim_self_derive writes these. */
    uint32_t fast_path_pes; /* valid transfers to PEs below this need no event */
    uint32_t other_threads_fast_path_pes;
    uintptr_t symmetric_end; /* neither the heap nor the first region of globals reaches this */
    bool observed;           /* events go to sim_hooks_begin and sim_hooks_end */
    bool hooked;             /* some tool has a hook at the port */
    bool oversubscribed;     /* the PEs outnumber `cpus` */
    bool central_barrier;    /* collectives use it, and not the chip's tree */
    bool ending;             /* exiting or forked: it waits for no other PE */
    bool forked;
    uint32_t cpus; /* the same on every PE */

    enum sim_life life;
    enum sim_watched_threads watched_threads;
    bool checked;       /* the misuse checks are on */
    bool no_fast_paths; /* EPIMESH_NO_FAST_PATHS */
    bool reached;       /* into a window, since its page tables were last reviewed */
    int pe, pes;

    /* The workgroup's first core's; index them by sim_grid_slot. */
    uint8_t *windows;
    struct sim_core *cores;
    struct sim_control_block *control_blocks;
    struct sim_grid grid;
    uint32_t window_bits;

    struct sim_region heap;
    struct sim_region globals[SIM_REGIONS]; /* unused ones are empty */

    struct sim_segment segment;
    uint32_t slot;
    const struct sim_assignment *assignment;
    struct sim_core *core;
    struct sim_control_block *control_block;
    struct sim_thread_record *thread_record; /* the first */
    int daemon_pid;                          /* 0 in a program that runs by itself */
    struct sim_descriptor notify;
};

extern struct sim_self sim_self __attribute__((visibility("hidden")));

static inline bool sim_region_has(const struct sim_region *region, const volatile void *address)
{
    return (uintptr_t)address - region->begin < region->bytes;
}

static inline struct sim_core *sim_core_of(int pe)
{
    return &sim_self.cores[sim_grid_slot(&sim_self.grid, (uint32_t)pe)];
}

/* The place in the segment of a PE's core, and of one of this PE's regions. */
static inline uint32_t sim_slot_of(int pe)
{
    return (uint32_t)(sim_core_of(pe) - sim_self.segment.cores);
}

static inline uint64_t sim_region_at(const struct sim_region *region)
{
    return sim_window_at(sim_self.segment.header, sim_self.slot) + region->offset;
}

static inline struct sim_control_block *sim_control_block_of(int pe)
{
    return &sim_self.control_blocks[sim_grid_slot(&sim_self.grid, (uint32_t)pe)];
}

static inline uint8_t *sim_window_of_slot(uint32_t slot)
{
    if (__builtin_expect(!sim_self.reached, 0))
        sim_self.reached = true;
    return sim_self.windows + ((size_t)slot << sim_self.window_bits);
}

static inline uint8_t *sim_window_of(int pe)
{
    return sim_window_of_slot(sim_grid_slot(&sim_self.grid, (uint32_t)pe));
}

/* Recomputes the derived fields. */
void sim_self_derive(void);

/* The transitions of enum sim_life, in its order. The first two do nothing once it is ending. */
void sim_self_start(void);
void sim_self_stop(void);
void sim_self_begin_exit(void);
void sim_self_become_child(void);

/* Makes the daemon look at this core. */
void sim_self_notify(void);

#endif
