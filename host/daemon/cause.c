/* What ends a job early, and the message that says so. */
#include <string.h>
#include <sys/wait.h>

#include "host/daemon/damage.h"
#include "host/daemon/hooks.h"
#include "host/daemon/job.h"
#include "host/util/process.h"
#include "sim/segment/grid.h"

void host_job_describe_abort(struct host_job *job, struct host_core *core)
{
    const char *text = job->mesh->segment.control_blocks[core->slot].report;
    if (strncmp(text, "epimesh: ", strlen("epimesh: ")) != 0) /* as every true report begins */
        host_hooks_found(job, SIM_FINDING_MESH_DAMAGE, HOST_DAMAGE_MESSAGE);
    else if (!host_hooks_report(job, core))
        fprintf(job->report, "%.*s", SIM_REPORT_BYTES, text);
}

void host_job_handle_abort(struct host_job *job)
{
    host_job_check_cause(job);
    if (job->phase >= HOST_JOB_ENDING)
        return;
    const uint32_t cause = __atomic_load_n(&host_job_core(job, 0)->shared->cause, __ATOMIC_ACQUIRE);
    if (cause == 0 || cause > job->mesh->slots)
        return;
    struct host_core *core = &job->mesh->cores[cause - 1];
    const uint32_t abort_reason = __atomic_load_n(&core->shared->abort_reason, __ATOMIC_ACQUIRE);
    if (core->owner != job || abort_reason == SIM_ABORT_NONE)
        return;
    if (abort_reason == SIM_ABORT_GLOBAL_EXIT)
        job->spared = core;
    else
        host_job_describe_abort(job, core);
    host_job_end(job, core->shared->abort_status & 0xff);
}

void host_job_describe_exit(struct host_job *job, struct host_core *core)
{
    const struct sim_header *header = job->mesh->segment.header;
    fprintf(job->report, "epimesh: PE %u (row %u, col %u) ", core->pe,
            sim_slot_row(header, core->slot), sim_slot_col(header, core->slot));
    if (WIFEXITED(core->wait_status))
        fprintf(job->report, "exited with status %d\n", WEXITSTATUS(core->wait_status));
    else
        fprintf(job->report, "was killed by signal %d (%s)\n", WTERMSIG(core->wait_status),
                strsignal(WTERMSIG(core->wait_status)));
}

static bool lost_a_reader(const struct host_job *job)
{
    return host_sink_error(job->console.sinks[HOST_STDOUT]) ||
           host_sink_error(job->console.sinks[HOST_STDERR]);
}

void host_job_handle_exit(struct host_job *job, struct host_core *core)
{
    const int status = host_exit_status(core->wait_status);
    host_job_handle_output(job);
    if (status == 0 || job->phase >= HOST_JOB_ENDING)
        return;
    /* The user knows the cause, and the other cores may still be in their handlers. */
    if (job->phase == HOST_JOB_INTERRUPTED) {
        if (job->status == 0)
            job->status = status;
        return;
    }
    /* As in a shell, a core that `| head` cuts short needs no message. */
    const bool expected = status == 128 + SIGPIPE && lost_a_reader(job);
    if (!expected)
        host_job_describe_exit(job, core);
    host_job_end(job, status);
}
