/* --same-output and --verify: judging a seed by what it printed, as it may be wrong and exit with
 * 0. */
#ifndef HOST_TOOLS_SEED_OUTPUT_H
#define HOST_TOOLS_SEED_OUTPUT_H

#include "host/tools/seed/seed_run.h"

struct host_output_judge {
    bool wants_same;
    const char *command; /* may be null */
    uint64_t first_seed;
    struct host_bytes *first; /* what each PE printed under that seed; null until it has run */
};

/* In a run's own process: where the job notes which PE printed what, or -1. */
extern int host_output_notes;

struct host_output_judge host_output_judge_for(const struct host_request *request);
void host_output_judge_free(struct host_output_judge *judge);

/* Whether the next seed must have the machine to itself. */
bool host_output_needs_solo_run(const struct host_output_judge *judge);

/* For a run that has exited with 0. Returns what is wrong with it, to be freed; or null. */
char *host_output_find_fault(struct host_output_judge *judge, const struct host_seed_run *run);

#endif
