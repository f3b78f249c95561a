/* --timeout: a clock that stands still while a debugger is attached. */
#include <stdlib.h>

#include "host/daemon/hooks.h"
#include "host/daemon/job.h"
#include "host/util/util.h"

enum {
    /* Looking for debuggers costs time for every core, so large jobs look less often. */
    CORES_PER_MS = 1
};

struct clock {
    uint64_t used_ms, read_at;
};

extern const struct host_tool host_timeout_tool;

static bool start(struct host_job *job, char error[SIM_ERROR_BYTES])
{
    (void)error;
    if (job->request->timeout_ms) {
        struct clock *clock = host_allocate(1, sizeof *clock);
        clock->read_at = uv_now(job->mesh->loop);
        *host_tool_state(job, &host_timeout_tool) = clock;
    }
    return true;
}

static void tick(struct host_job *job)
{
    struct clock *clock = *host_tool_state(job, &host_timeout_tool);
    if (!clock || job->phase != HOST_JOB_RUNNING)
        return;
    const uint64_t limit = job->request->timeout_ms;
    const uint64_t passed = uv_now(job->mesh->loop) - clock->read_at;
    if (clock->used_ms + passed < limit && passed < job->workgroup.pes / CORES_PER_MS)
        return;
    clock->read_at += passed;
    if (!host_job_is_visited(job))
        clock->used_ms += passed;
    if (clock->used_ms < limit)
        return;
    if (!host_hooks_timeout(job))
        fprintf(job->report, "epimesh: timeout: the job has run for %g s\n", (double)limit / 1000);
    job->impatient = true;
    host_job_end(job, SIM_EXIT_TIMEOUT);
}

static void ended(struct host_job *job)
{
    free(*host_tool_state(job, &host_timeout_tool));
}

const struct host_tool host_timeout_tool = {.start = start, .tick = tick, .ended = ended};
