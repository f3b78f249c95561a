/* --timeout: a clock that stands still while a debugger is attached. */
#include "host/daemon/hooks.h"
#include "host/daemon/job.h"
#include "host/util/process.h"

enum {
    /* Looking for debuggers costs time for every core, so large jobs look less often. */
    CORES_PER_MS = 1
};

static bool has_external_writer(const struct host_job *job)
{
    for (uint32_t pe = 0; pe < job->started && !job->external_writers; pe++) {
        const pid_t pid = host_core_pid(host_job_core(job, pe));
        if (pid && host_process_is_debugged(pid))
            return true;
    }
    return job->external_writers > 0;
}

void host_job_check_timeout(struct host_job *job)
{
    const uint64_t limit = job->request->timeout_ms;
    if (!limit || job->phase != HOST_JOB_RUNNING)
        return;
    const uint64_t passed = uv_now(job->mesh->loop) - job->timed_at;
    if (job->used_ms + passed < limit && passed < job->workgroup.pes / CORES_PER_MS)
        return;
    job->timed_at += passed;
    if (!has_external_writer(job))
        job->used_ms += passed;
    if (job->used_ms < limit)
        return;
    fprintf(job->report, "epimesh: timeout: the job has run for %g s\n", (double)limit / 1000);
    HOST_RUN_HOOK(cut_short, job);
    job->impatient = true;
    host_job_end(job, SIM_EXIT_TIMEOUT);
}
