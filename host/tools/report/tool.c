/* The reports' hooks in a job: a PE's error, the watch for deadlock, and the table at a timeout. */
#include "host/daemon/hooks.h"
#include "host/daemon/job.h"
#include "host/tools/findings/findings.h"
#include "host/tools/report/report.h"

extern const struct host_tool host_report_tool;

static pid_t process_at(const void *owner, uint32_t slot)
{
    const struct host_job *job = owner;
    const struct host_core *core = &job->mesh->cores[slot];
    if (core->job != job) /* it has not been started */
        return 0;
    return host_core_is_alive(core) ? host_core_pid(core) : REPORT_EXITED;
}

static struct report_job view_of(const struct host_job *job)
{
    return (struct report_job){&job->mesh->segment, job->workgroup, process_at, job};
}

static bool start(struct host_job *job, char error[SIM_ERROR_BYTES])
{
    (void)error;
    const struct report_job view = view_of(job);
    if (job->request->options & SIM_OPTION_CHECKS)
        *host_tool_state(job, &host_report_tool) = report_watch_new(&view);
    return true;
}

static void tick(struct host_job *job)
{
    struct report_watch *watch = *host_tool_state(job, &host_report_tool);
    if (!watch || job->phase != HOST_JOB_RUNNING)
        return;
    if (job->external_writers) {
        report_watch_forget(watch);
    } else if (report_watch_tick(watch)) {
        const struct report_job view = view_of(job);
        struct host_finding *deadlock = host_finding_new(SIM_FINDING_DEADLOCK);
        report_deadlock(deadlock->out, &view);
        host_job_report_finding(job, deadlock);
    }
}

static bool report(struct host_job *job, struct host_core *core)
{
    report_expand(job->report, job->mesh->segment.control_blocks[core->slot].report,
                  host_core_pid(core));
    return true;
}

static void timeout(struct host_job *job)
{
    const struct report_job view = view_of(job);
    report_waits(job->report, &view);
}

static void ended(struct host_job *job)
{
    report_watch_free(*host_tool_state(job, &host_report_tool));
}

const struct host_tool host_report_tool = {
    .start = start, .tick = tick, .report = report, .timeout = timeout, .ended = ended};
