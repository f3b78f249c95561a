/* How a core that a host loaded comes to its end, and what is said about it. */
#include <string.h>
#include <sys/wait.h>

#include "host/board/group.h"
#include "host/tools/report/report.h"
#include "sim/util/atomic.h"

enum {
    EXIT_HANDLERS_MS = 10000
};

void host_group_count_repeats(struct host_group *group)
{
    if (group->repeats)
        fprintf(group->job.report, "epimesh: %u more %s of that program ended likewise\n",
                group->repeats, group->repeats == 1 ? "core" : "cores");
    group->repeats = 0;
    group->failed_status = 0;
}

static bool is_news(struct host_seat *seat, int status)
{
    struct host_group *group = seat->group;
    if (group->failed_status == status && group->failed_program == seat->file.st_ino) {
        group->repeats++;
        return false;
    }
    host_group_count_repeats(group);
    group->failed_status = status;
    group->failed_program = seat->file.st_ino;
    return true;
}

void host_group_release(struct host_group *group, const struct host_seat *spared)
{
    for (unsigned i = 0; i < SIM_CHIP_MOST_CORES; i++) {
        struct host_seat *seat = &group->board->seats[i];
        if (seat->group == group) {
            seat->core->forced = group->job.impatient;
            host_core_release(seat->core, seat == spared ? EXIT_HANDLERS_MS : 0);
        }
    }
}

static void handle_abort(struct host_core *core)
{
    struct host_seat *seat = core->owner;
    struct host_job *job = &seat->group->job;
    const uint32_t abort_reason = sim_load(&core->shared->abort_reason);
    if (abort_reason == SIM_ABORT_NONE || seat->judged)
        return;
    seat->judged = true;
    if (abort_reason == SIM_ABORT_GLOBAL_EXIT) {
        host_group_release(seat->group, seat);
        return;
    }
    if (is_news(seat, core->shared->abort_status))
        report_expand(job->report, core->mesh->segment.control_blocks[core->slot].report);
    host_job_show_report(job);
    host_core_release(core, 0);
}

/* What main returns is nothing to a board. */
static void on_core_exited(struct host_core *core)
{
    struct host_seat *seat = core->owner;
    handle_abort(core);
    if (WIFSIGNALED(core->wait_status) && !seat->judged && !core->releasing) {
        const int number = WTERMSIG(core->wait_status);
        const struct sim_header *header = core->mesh->segment.header;
        core->shared->abort_status = 128 + number;
        sim_store(&core->shared->abort_reason, SIM_ABORT_REPORT);
        if (is_news(seat, 128 + number))
            fprintf(seat->group->job.report,
                    "epimesh: PE %u (row %u, col %u) was killed by signal %d (%s)\n", core->pe,
                    sim_slot_row(header, core->slot), sim_slot_col(header, core->slot), number,
                    strsignal(number));
        host_job_show_report(&seat->group->job);
    }
    seat->judged = true;
    host_core_release(core, 0);
}

static void on_core_released(struct host_core *core)
{
    struct host_seat *seat = core->owner;
    struct host_group *group = seat->group;
    seat->group = NULL;
    if (--group->job.holds == 0) {
        host_group_count_repeats(group);
        host_job_show_report(&group->job);
    }
    if (group->job.holds == 0 && !group->session)
        host_job_end(&group->job, 0);
    host_job_review(&group->job);
    host_board_wake(group->board);
}

const struct host_core_events host_seat_events = {handle_abort, on_core_exited, on_core_released};
