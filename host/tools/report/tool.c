/* The reports' hooks in a job: a PE's error, the watches for a hang, and the table at the end. */
#include <stdlib.h>

#include "host/daemon/hooks.h"
#include "host/daemon/job.h"
#include "host/tools/findings/findings.h"
#include "host/tools/report/stall.h"

extern const struct host_tool host_report_tool;

struct watches {
    struct report_watch *deadlock;
    struct report_stall *stall;
    bool is_stalled, has_said_so;
};

static pid_t process_at(const void *owner, uint32_t slot)
{
    const struct host_job *job = owner;
    const struct host_core *core = &job->mesh->cores[slot];
    if (core->job != job) /* it has not been started */
        return 0;
    return host_core_is_alive(core) ? host_core_pid(core) : REPORT_EXITED;
}

struct report_job host_report_view(const struct host_job *job)
{
    return (struct report_job){&job->mesh->segment, job->workgroup, process_at, job, job->host};
}

static struct watches *watches_of(struct host_job *job)
{
    return *host_tool_state(job, &host_report_tool);
}

static bool start(struct host_job *job, char error[SIM_ERROR_BYTES])
{
    (void)error;
    if (!(job->request->options & SIM_OPTION_CHECKS))
        return true;
    const struct report_job view = host_report_view(job);
    struct watches *watches = host_allocate(1, sizeof *watches);
    watches->deadlock = report_watch_new(&view);
    watches->stall = report_stall_new(&view);
    *host_tool_state(job, &host_report_tool) = watches;
    return true;
}

/* A host may be waiting for another of its workgroups, which works. */
static bool siblings_are_stalled(const struct host_job *job)
{
    for (struct host_job *each = LIST_FIRST(&job->mesh->jobs); each && job->host;
         each = LIST_NEXT(each, link))
        if (each->host == job->host && each->phase == HOST_JOB_RUNNING &&
            !(watches_of(each) && watches_of(each)->is_stalled))
            return false;
    return true;
}

static void watch_for_stall(struct host_job *job, struct watches *watches)
{
    watches->is_stalled = report_stall_tick(watches->stall);
    watches->has_said_so &= watches->is_stalled;
    if (!watches->is_stalled || watches->has_said_so || !siblings_are_stalled(job))
        return;
    watches->has_said_so = true;
    struct host_finding *stall = host_finding_new(SIM_FINDING_STALL);
    report_stall_print(stall->out, watches->stall);
    host_job_report_finding(job, stall);
}

static void tick(struct host_job *job)
{
    struct watches *watches = watches_of(job);
    if (!watches || job->phase != HOST_JOB_RUNNING)
        return;
    /* A host can be watched too. Not so a debugger, or the next host of cores that one has left. */
    if (job->external_writers > (job->host != 0)) {
        report_watch_forget(watches->deadlock);
        report_stall_forget(watches->stall);
    } else if (!job->host && report_watch_tick(watches->deadlock)) {
        const struct report_job view = host_report_view(job);
        struct host_finding *deadlock = host_finding_new(SIM_FINDING_DEADLOCK);
        report_deadlock(deadlock->out, &view);
        host_job_report_finding(job, deadlock);
    } else if (host_job_wants_finding(job, SIM_FINDING_STALL)) {
        watch_for_stall(job, watches);
    }
}

static bool report(struct host_job *job, struct host_core *core)
{
    report_expand(job->report, job->mesh->segment.control_blocks[core->slot].report,
                  host_core_pid(core), NULL);
    return true;
}

static void cut_short(struct host_job *job)
{
    const struct report_job view = host_report_view(job);
    report_waits(job->report, &view, NULL);
}

static void ended(struct host_job *job)
{
    struct watches *watches = watches_of(job);
    if (!watches)
        return;
    free(watches->deadlock);
    report_stall_free(watches->stall);
    free(watches);
}

const struct host_tool host_report_tool = {
    .start = start, .tick = tick, .report = report, .cut_short = cut_short, .ended = ended};
