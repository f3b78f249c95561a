/* Handles the end of a core that a host loaded. Unlike a job's, it seldom ends the others. */
#include <sys/wait.h>

#include "host/board/group.h"
#include "host/daemon/hooks.h"
#include "host/tools/findings/findings.h"
#include "host/util/process.h"
#include "sim/util/atomic.h"

void host_group_count_repeats(struct host_group *group)
{
    if (group->repeats)
        fprintf(group->job.report, "epimesh: %u more %s of that program ended likewise\n",
                group->repeats, group->repeats == 1 ? "core" : "cores");
    group->repeats = 0;
    group->failed_status = 0;
}

/* Cores that fail as the last one did are only counted. */
static bool is_new_failure(struct host_board_core *board_core, int status)
{
    struct host_group *group = board_core->group;
    if (group->failed_status == status && group->failed_program == board_core->file.st_ino) {
        group->repeats++;
        return false;
    }
    host_group_count_repeats(group);
    group->failed_status = status;
    group->failed_program = board_core->file.st_ino;
    return true;
}

/* On a board the rest run on. But whoever is looking for faults wants the first to end the run. */
static void end_run_if_wanted(struct host_group *group, int status)
{
    const bool is_wanted = status == SIM_EXIT_RACE || (group->request.options & SIM_OPTION_SEED) ||
                           (group->session && group->session->findings->policy.is_strict);
    if (!is_wanted)
        return;
    if (group->session && group->session->stop_status == 0)
        group->session->stop_status = status;
    host_job_end(&group->job, status);
}

static void handle_abort(struct host_core *core)
{
    struct host_board_core *board_core = core->owner;
    struct host_job *job = &board_core->group->job;
    const uint32_t abort_reason = sim_load(&core->shared->abort_reason);
    if (abort_reason == SIM_ABORT_NONE || board_core->end_handled)
        return;
    board_core->end_handled = true;
    if (abort_reason == SIM_ABORT_GLOBAL_EXIT) {
        host_job_release(job, core);
        return;
    }
    if (job->status == 0 && is_new_failure(board_core, core->shared->abort_status))
        host_job_describe_abort(job, core);
    host_job_show_report(job);
    end_run_if_wanted(board_core->group, core->shared->abort_status & 0xff);
    host_core_release(core, 0);
}

static void on_core_notified(struct host_core *core)
{
    HOST_RUN_HOOK(notified, core->job, core);
    handle_abort(core);
}

/* As on a real board, main's return value is ignored. */
static void on_core_exited(struct host_core *core)
{
    struct host_board_core *board_core = core->owner;
    handle_abort(core);
    if (WIFSIGNALED(core->wait_status) && !board_core->end_handled && !core->releasing) {
        core->shared->abort_status = host_exit_status(core->wait_status);
        sim_store(&core->shared->abort_reason, SIM_ABORT_REPORT);
        if (is_new_failure(board_core, host_exit_status(core->wait_status)))
            host_job_describe_exit(&board_core->group->job, core);
        host_job_show_report(&board_core->group->job);
        end_run_if_wanted(board_core->group, host_exit_status(core->wait_status));
    }
    host_job_describe_core_file(&board_core->group->job, core);
    host_job_show_report(&board_core->group->job);
    board_core->end_handled = true;
    HOST_RUN_HOOK(exited, &board_core->group->job, core);
    host_core_release(core, 0);
}

static void on_core_released(struct host_core *core)
{
    struct host_board_core *board_core = core->owner;
    struct host_group *group = board_core->group;
    board_core->group = NULL;
    if (--group->job.holds == 0) {
        host_group_count_repeats(group);
        host_job_show_report(&group->job);
    }
    if (group->job.holds == 0 && !group->session)
        host_job_end(&group->job, 0);
    host_job_review(&group->job);
    host_board_wake(group->board);
}

const struct host_core_events host_group_core_events = {on_core_notified, on_core_exited,
                                                        on_core_released};
