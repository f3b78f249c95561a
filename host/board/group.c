/*
 * The cores that a host has loaded into one workgroup. They are a job, so that the epimesh command
 * finds them, but they come and go one by one, and one that fails does not end the others.
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/board/board.h"
#include "host/report/report.h"
#include "sim/atomic.h"
#include "sim/launch.h"

enum {
    NUMBER_STRIDE = 10 * 1000 * 1000, /* above every pid: a host's further jobs add it to theirs */
    EXIT_HANDLERS_MS = 10000,
};

struct host_group {
    struct host_job job; /* held once for each core in use */
    struct host_request request;
    char *argv[3];
    int fds[3];
    struct host_board *board;
    struct host_session *session; /* null once the host has gone */
    LIST_ENTRY(host_group) link;

    /* The last failure that was reported, and how many cores have failed likewise since. */
    ino_t failed_program;
    int failed_status;
    unsigned repeats;
};

static void count_repeats(struct host_group *group)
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
    count_repeats(group);
    group->failed_status = status;
    group->failed_program = seat->file.st_ino;
    return true;
}

static void release_cores(struct host_group *group, const struct host_seat *spared)
{
    for (unsigned i = 0; i < SIM_CHIP_MOST_CORES; i++) {
        struct host_seat *seat = &group->board->seats[i];
        if (seat->group == group) {
            seat->core->forced = group->job.impatient;
            host_core_release(seat->core, seat == spared ? EXIT_HANDLERS_MS : 0);
        }
    }
}

static void heed_verdict(struct host_core *core)
{
    struct host_seat *seat = core->owner;
    struct host_job *job = &seat->group->job;
    const uint32_t verdict = sim_load(&core->shared->verdict);
    if (verdict == SIM_VERDICT_NONE || seat->judged)
        return;
    seat->judged = true;
    if (verdict == SIM_VERDICT_EXIT) {
        release_cores(seat->group, seat);
        return;
    }
    if (is_news(seat, core->shared->verdict_status))
        report_expand(job->report, core->mesh->segment.desks[core->slot].report);
    host_job_show_report(job);
    host_core_release(core, 0);
}

/* What main returns is nothing to a board. */
static void on_core_exited(struct host_core *core)
{
    struct host_seat *seat = core->owner;
    heed_verdict(core);
    if (WIFSIGNALED(core->wait_status) && !seat->judged && !core->releasing) {
        const int number = WTERMSIG(core->wait_status);
        const struct sim_header *header = core->mesh->segment.header;
        core->shared->verdict_status = 128 + number;
        sim_store(&core->shared->verdict, SIM_VERDICT_REPORT);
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
        count_repeats(group);
        host_job_show_report(&group->job);
    }
    if (group->job.holds == 0 && !group->session)
        host_job_end(&group->job, 0);
    host_job_review(&group->job);
    host_board_wake(group->board);
}

static void on_done(struct host_job *job)
{
    struct host_group *group = job->owner;
    /* epimesh stop: the host would wait for ever for its cores. */
    if (job->status == 128 + SIGTERM && group->session && group->session->pid > 0)
        kill(group->session->pid, SIGTERM);
    LIST_REMOVE(group, link);
    for (size_t i = 0; i < sizeof group->fds / sizeof *group->fds; i++)
        host_close(&group->fds[i]);
    free(group->argv[0]);
    free(group->argv[1]);
    host_board_wake(group->board);
    free(group);
}

static void on_job_ending(struct host_job *job)
{
    job->impatient = job->impatient || job->status != 0;
    release_cores(job->owner, NULL);
}

static uint32_t free_number(const struct host_session *session)
{
    uint32_t number = (uint32_t)session->pid;
    for (const struct host_group *each = LIST_FIRST(&session->board->groups); each;)
        if (each->job.number == number && each->job.phase == HOST_JOB_RUNNING) {
            number += NUMBER_STRIDE;
            each = LIST_FIRST(&session->board->groups);
        } else {
            each = LIST_NEXT(each, link);
        }
    return number;
}

static struct host_group *new_group(struct host_session *session, const struct host_seat *seat)
{
    struct host_group *group = host_allocate(1, sizeof *group);
    *group = (struct host_group){.request = {.argv = group->argv, .workgroup = seat->workgroup},
                                 .board = session->board,
                                 .session = session};
    bool opened = true;
    for (size_t i = 0; i < sizeof group->fds / sizeof *group->fds; i++) {
        group->fds[i] = fcntl(session->fds[i], F_DUPFD_CLOEXEC, 0);
        opened = opened && group->fds[i] >= 0;
    }
    if (!opened) {
        for (size_t i = 0; i < sizeof group->fds / sizeof *group->fds; i++)
            host_close(&group->fds[i]);
        free(group);
        return NULL;
    }
    group->argv[0] = host_format("%s", session->name);
    host_job_open(&group->job, &session->board->mesh, &group->request, group->fds, on_done, group);
    group->job.number = free_number(session);
    group->job.visitors = 1;
    group->job.ending = on_job_ending;
    LIST_INSERT_HEAD(&session->board->groups, group, link);
    return group;
}

/* The host's other workgroups are forgotten once they are idle, so that they do not pile up. */
static struct host_group *group_for(struct host_session *session, const struct host_seat *seat)
{
    struct host_group *found = NULL;
    for (struct host_group *each = LIST_FIRST(&session->board->groups); each;
         each = LIST_NEXT(each, link)) {
        if (each->session != session || each->job.phase != HOST_JOB_RUNNING)
            continue;
        if (memcmp(&each->job.workgroup, &seat->workgroup, sizeof seat->workgroup) == 0)
            found = each;
        else if (each->job.holds == 0)
            host_job_end(&each->job, 0);
    }
    return found ? found : new_group(session, seat);
}

bool host_group_start_core(struct host_session *session, struct host_seat *seat, uint32_t options,
                           char *const *context, char error[SIM_ERROR_BYTES])
{
    static const struct host_core_events events = {heed_verdict, on_core_exited, on_core_released};
    struct host_group *group = group_for(session, seat);
    if (!group)
        return host_fail(error, "the daemon is out of file descriptors (see ulimit -n)");
    free(group->argv[1]);
    group->argv[1] = host_format("[%s]", basename(seat->path));
    count_repeats(group);
    host_job_show_report(&group->job);
    group->job.holds++;
    seat->group = group;
    seat->judged = false;

    const struct sim_segment *segment = &session->board->mesh.segment;
    const uint32_t pe = sim_pe_of_slot(segment->header, &seat->workgroup, seat->core->slot);
    sim_core_prepare(segment, &seat->workgroup, pe, options);
    const struct host_launch launch = {.path = seat->path,
                                       .argv = (char *[]){seat->path, NULL},
                                       .directory = context[0],
                                       .environment = context + 1,
                                       .pe = pe,
                                       .console = &group->job.console,
                                       .events = &events,
                                       .owner = seat};
    return host_core_start(seat->core, &launch, error) == 0;
}

static bool has_news(const struct host_seat *seat)
{
    const struct host_core *core = seat->core;
    for (int stream = 0; stream < HOST_STREAMS; stream++)
        if (core->relays[stream] && host_relay_has_unread(core->relays[stream]))
            return true;
    return core->releasing || (!seat->judged && sim_load(&core->shared->verdict));
}

bool host_groups_are_flushed(const struct host_session *session)
{
    for (unsigned i = 0; i < SIM_CHIP_MOST_CORES; i++) {
        const struct host_seat *seat = &session->board->seats[i];
        if (seat->group && seat->group->session == session && has_news(seat))
            return false;
    }
    for (const struct host_group *each = LIST_FIRST(&session->board->groups); each;
         each = LIST_NEXT(each, link))
        if (each->session == session && each->job.phase != HOST_JOB_DONE &&
            !host_console_is_drained(&each->job.console))
            return false;
    return true;
}

bool host_groups_are_ending(const struct host_session *session)
{
    bool ending = false;
    for (struct host_group *each = LIST_FIRST(&session->board->groups); each;
         each = LIST_NEXT(each, link))
        if (each->session == session && each->job.holds == 0) {
            host_job_end(&each->job, 0);
            ending = true;
        }
    return ending;
}

void host_groups_end(struct host_board *board, const struct host_session *session, bool hurry)
{
    for (struct host_group *each = LIST_FIRST(&board->groups); each; each = LIST_NEXT(each, link))
        if (!session || each->session == session) {
            each->job.impatient = each->job.impatient || hurry;
            host_job_end(&each->job, 0);
        }
}

/* Whoever reads the host's output waits until every copy of its descriptor is closed. */
void host_groups_disown(struct host_session *session)
{
    for (struct host_group *each = LIST_FIRST(&session->board->groups); each;
         each = LIST_NEXT(each, link)) {
        if (each->session != session)
            continue;
        each->session = NULL;
        for (int fd = 0; fd <= STDERR_FILENO && each->job.phase == HOST_JOB_RUNNING; fd++)
            dup3(fd, each->fds[fd], O_CLOEXEC);
    }
}
