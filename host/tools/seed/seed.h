/* What --explore and a board need of --seed in the daemon. */
#ifndef HOST_TOOLS_SEED_SEED_H
#define HOST_TOOLS_SEED_SEED_H

#include "host/daemon/options.h"
#include "sim/segment/segment.h"

struct host_seed_outcome {
    bool warned;
    char why_unordered[128]; /* empty if the seed ordered the whole run */
};

/* If this is set, the job fills it in as it ends. It starts as zero. */
extern struct host_seed_outcome *host_seed_outcome;

/* Makes room in a mesh for the scheduler. */
void host_seed_plan(struct sim_plan *plan);

/* Turns address randomization off for the processes started from now on, or says that it cannot. */
void host_seed_fix_addresses(void);

/* explore.c */
host_option_action host_explore_option;

#endif
