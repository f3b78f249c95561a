/* One seed of an exploration: a whole job in a process of its own, with its output kept. */
#ifndef HOST_TOOLS_SEED_SEED_RUN_H
#define HOST_TOOLS_SEED_SEED_RUN_H

#include <sys/types.h>

#include "host/daemon/console.h"
#include "host/daemon/request.h"
#include "host/tools/seed/seed.h"
#include "host/util/util.h"

struct host_seed_run {
    pid_t pid; /* 0 once it has been reaped */
    uint64_t seed;
    int status;
    int output[HOST_STREAMS]; /* files in memory; the second is -1 if it shares the first */
    int notes;                /* for --same-output, or -1 */
    int input;                /* a pipe to its standard input, or -1 */
    size_t fed;
    struct host_seed_outcome *outcome; /* shared with its process */
};

/* Our standard input so far, which every run gets from the start. */
struct host_seed_run_input {
    struct host_bytes bytes;
    bool ended;
};

bool host_seed_run_start(struct host_seed_run *run, struct host_request *request, uint64_t seed,
                         char error[SIM_ERROR_BYTES]);

/* Passes on what fits. Returns whether the run has had it all, and could take more. */
bool host_seed_run_feed(struct host_seed_run *run, const struct host_seed_run_input *input);

/* Copies its output to ours. */
void host_seed_run_show(const struct host_seed_run *run);

/* Kills it if it still runs. */
void host_seed_run_close(struct host_seed_run *run);

#endif
