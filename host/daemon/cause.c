/* What ends a job early, and the message that says so. */
#include <string.h>
#include <sys/wait.h>

#include "host/daemon/hooks.h"
#include "host/daemon/job.h"
#include "host/util/process.h"
#include "sim/segment/grid.h"
#include "sim/util/atomic.h"

static void describe_damage(struct host_job *job)
{
    HOST_RUN_HOOK(found, job, SIM_FINDING_MESH_DAMAGE,
                  "a program has overwritten the mesh's own part of the shared memory\n"
                  "  look for a stray pointer, with -fsanitize=address or valgrind");
}

static void end_for_damage(struct host_job *job)
{
    describe_damage(job);
    host_job_end(job, SIM_EXIT_MISUSE);
}

/* The daemon opened each gate before the job started, and nothing closes one. */
static bool is_intact(const struct sim_core *core)
{
    return sim_load(&core->gate) == 1 && sim_load(&core->state) <= SIM_CORE_EXITED;
}

void host_job_check_cores(struct host_job *job)
{
    for (uint32_t pe = 0; pe < job->started && job->phase < HOST_JOB_ENDING; pe++)
        if (!is_intact(host_job_core(job, pe)->shared))
            end_for_damage(job);
}

void host_job_describe_abort(struct host_job *job, struct host_core *core)
{
    const char *text = job->mesh->segment.control_blocks[core->slot].report;
    if (strncmp(text, "epimesh: ", strlen("epimesh: ")) != 0) /* as every true report begins */
        describe_damage(job);
    else if (!host_hooks_report(job, core))
        fprintf(job->report, "%.*s", SIM_REPORT_BYTES, text);
}

/* A job that starts no core itself, a host's, is left to its owner. */
void host_job_handle_abort(struct host_job *job)
{
    const uint32_t cause = sim_load(&host_job_core(job, 0)->shared->cause);
    if (cause == 0 || job->started == 0 || job->phase >= HOST_JOB_ENDING)
        return;
    struct host_core *core = cause <= job->mesh->slots ? &job->mesh->cores[cause - 1] : NULL;
    if (!core || core->owner != job || !is_intact(core->shared)) {
        end_for_damage(job);
        return;
    }
    /* A core names itself as the cause only after it has stored these. */
    const uint32_t reason = sim_load(&core->shared->abort_reason);
    const int status = core->shared->abort_status & 0xff;
    if (reason == SIM_ABORT_GLOBAL_EXIT) {
        job->spared = core;
        host_job_end(job, status);
    } else if (reason == SIM_ABORT_REPORT && status != 0) {
        host_job_describe_abort(job, core);
        host_job_end(job, status);
    } else {
        end_for_damage(job);
    }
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
