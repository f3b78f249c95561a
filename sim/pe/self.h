/* This process as a core: who it is, and where everyone's memory is. */
#ifndef SIM_PE_SELF_H
#define SIM_PE_SELF_H

#include "sim/segment/grid.h"

/* Addresses of this process that are also in its window, from `offset`. */
struct sim_region {
    uintptr_t begin;
    size_t bytes;
    uint64_t offset;
};

enum {
    SIM_REGIONS = 4
};

struct sim_self {
    uint32_t fast_path_pes; /* plainly good transfers to PEs below this need no event */
    bool checked;           /* the misuse checks are on */
    bool observed;          /* some feature reads events */
    bool every_event;       /* and wants those of plainly good transfers too */
    bool hooked;            /* some feature has a hook below the core */
    bool oversubscribed;    /* the cores outnumber the CPUs */
    bool meets;             /* the host's synchronization is in use, not the mesh's */
    bool started;           /* between the first init and the last finalize */
    bool ending;            /* it has a verdict, or is a forked child: it waits for nobody */
    bool forked;
    bool reached; /* into a window, since its page tables were last reviewed */
    int pe, pes;
    uint32_t cpus; /* the same on every PE */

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
    struct sim_core *core;
    struct sim_control_block *control_block;
    int daemon_pid; /* 0 in a program that runs by itself */
    int notify_fd;
};

extern struct sim_self sim_self __attribute__((visibility("hidden")));

static inline bool sim_region_has(const struct sim_region *region, const volatile void *address)
{
    return (uintptr_t)address - region->begin < region->bytes;
}

static inline struct sim_core *sim_core_of(int pe)
{
    return &sim_self.cores[sim_grid_slot(sim_self.grid, (uint32_t)pe)];
}

static inline struct sim_control_block *sim_control_block_of(int pe)
{
    return &sim_self.control_blocks[sim_grid_slot(sim_self.grid, (uint32_t)pe)];
}

static inline uint8_t *sim_window_of(int pe)
{
    if (__builtin_expect(!sim_self.reached, 0))
        sim_self.reached = true;
    return sim_self.windows +
           ((size_t)sim_grid_slot(sim_self.grid, (uint32_t)pe) << sim_self.window_bits);
}

/* The first init has begun, or the last finalize has ended. */
void sim_self_start(void);
void sim_self_stop(void);

/* Makes the daemon look at this core. */
void sim_self_notify(void);

/* Has every feature ignore this process from now on, and every meeting let it pass. */
void sim_self_withdraw(void);

#endif
