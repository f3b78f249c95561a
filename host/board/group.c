#include "host/board/group.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/daemon/hooks.h"
#include "host/tools/findings/findings.h"
#include "sim/segment/launch.h"
#include "sim/util/atomic.h"

enum {
    NUMBER_STRIDE = 10 * 1000 * 1000, /* above every pid: a host's further jobs add it to theirs */
};

/*
 * Left alone, the host would wait for its cores for ever. If the board itself has failed, the
 * host's next call tells it.
 */
static void stop_host(pid_t pid, int status)
{
    if (status == 128 + SIGTERM) /* epimesh stop */
        kill(pid, SIGTERM);
    else if (status != 0 && status != SIM_EXIT_FAILURE && status != 128 + SIGPIPE)
        sigqueue(pid, SIM_QUIT_SIGNAL, (union sigval){.sival_int = status});
}

static void on_done(struct host_job *job)
{
    struct host_group *group = job->owner;
    if (group->stop_status && group->session && group->session->pid > 0)
        stop_host(group->session->pid, group->stop_status);
    LIST_REMOVE(group, link);
    host_close_all(group->fds, HOST_STANDARD_FDS);
    free(group->argv[0]);
    free(group->argv[1]);
    host_board_wake(group->board);
    free(group);
}

static void on_job_ending(struct host_job *job)
{
    struct host_group *group = job->owner;
    group->stop_status = job->status;
    job->impatient = job->impatient || job->status != 0;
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

/* The group may outlive its host, so it borrows the host's options only while the tools start. */
static bool start_tools(struct host_group *group, char error[SIM_ERROR_BYTES])
{
    group->request.options = group->session->options.options;
    group->request.given = group->session->options.given;
    group->request.given_count = group->session->options.given_count;
    const bool started = host_hooks_start(&group->job, error);
    group->request.given = NULL;
    group->request.given_count = 0;
    if (!started)
        host_job_end(&group->job, 0);
    return started;
}

static struct host_group *new_group(struct host_session *session,
                                    const struct host_board_core *board_core,
                                    char error[SIM_ERROR_BYTES])
{
    struct host_group *group = host_allocate(1, sizeof *group);
    *group =
        (struct host_group){.request = {.argv = group->argv, .workgroup = board_core->workgroup},
                            .board = session->board,
                            .session = session};
    bool opened = true;
    for (size_t i = 0; i < HOST_STANDARD_FDS; i++) {
        group->fds[i] = fcntl(session->fds[i], F_DUPFD_CLOEXEC, 0);
        opened = opened && group->fds[i] >= 0;
    }
    if (!opened) {
        host_close_all(group->fds, HOST_STANDARD_FDS);
        free(group);
        sim_error(error, "the daemon is out of file descriptors (see ulimit -n)");
        return NULL;
    }
    group->argv[0] = host_format("%s", session->name);
    host_job_open(&group->job, &session->board->mesh, &group->request, group->fds, on_done, group);
    group->job.number = free_number(session);
    group->job.is_hosted = true;
    group->job.host = session->pid;
    group->job.external_writers = 1;
    group->job.ending = on_job_ending;
    host_job_share_findings(&group->job, session->findings);
    fputs(session->notes, group->job.report);
    *session->notes = '\0';
    LIST_INSERT_HEAD(&session->board->groups, group, link);
    return start_tools(group, error) ? group : NULL;
}

/* The host's other workgroups are forgotten once they are idle, so that they do not pile up. */
static struct host_group *group_for(struct host_session *session,
                                    const struct host_board_core *board_core,
                                    char error[SIM_ERROR_BYTES])
{
    struct host_group *found = NULL;
    HOST_FOR_EACH (each, &session->board->groups) {
        if (each->session != session || each->job.phase != HOST_JOB_RUNNING)
            continue;
        if (memcmp(&each->job.workgroup, &board_core->workgroup, sizeof board_core->workgroup) == 0)
            found = each;
        else if (each->job.holds == 0)
            host_job_end(&each->job, 0);
    }
    return found ? found : new_group(session, board_core, error);
}

bool host_group_start_core(struct host_session *session, struct host_board_core *board_core,
                           uint32_t options, char *const *context, char error[SIM_ERROR_BYTES])
{
    if (!host_session_read_options(session, context, error))
        return false;
    struct host_group *group = group_for(session, board_core, error);
    if (!group)
        return false;
    free(group->argv[1]);
    group->argv[1] = host_format("[%s]", basename(board_core->path));
    host_group_count_repeats(group);
    host_job_show_report(&group->job);
    group->job.holds++;
    board_core->group = group;
    board_core->end_handled = false;

    const struct sim_segment *segment = &session->board->mesh.segment;
    const uint32_t pe =
        sim_pe_of_slot(segment->header, &board_core->workgroup, board_core->core->slot);
    if (session->board->profile) {
        options |= SIM_OPTION_PROFILE;
        free(session->board->last_host);
        session->board->last_host = host_format("%s", session->name);
    }
    sim_core_prepare(segment, &board_core->workgroup, pe, options | session->options.options);
    host_findings_prepare(session->findings, &segment->assignments[board_core->core->slot]);
    const struct host_launch launch = {.path = board_core->path,
                                       .argv = (char *[]){board_core->path, NULL},
                                       .directory = context[0],
                                       .environment = context + 1,
                                       .pe = pe,
                                       .job = &group->job,
                                       .console = &group->job.console,
                                       .keeps_order = group->request.options & SIM_OPTION_SEED,
                                       .events = &host_group_core_events,
                                       .owner = board_core};
    return host_core_start(board_core->core, &launch, error) == 0;
}

static bool has_unwritten_output(const struct host_board_core *board_core)
{
    const struct host_core *core = board_core->core;
    for (int stream = 0; stream < HOST_STREAMS; stream++)
        if (core->relays[stream] && host_relay_has_unread(core->relays[stream]))
            return true;
    return core->releasing || (!board_core->end_handled && sim_load(&core->shared->abort_reason));
}

bool host_groups_are_flushed(const struct host_session *session)
{
    for (unsigned i = 0; i < SIM_CHIP_MOST_CORES; i++) {
        const struct host_board_core *board_core = &session->board->cores[i];
        if (board_core->group && board_core->group->session == session &&
            has_unwritten_output(board_core))
            return false;
    }
    HOST_FOR_EACH (each, &session->board->groups)
        if (each->session == session && each->job.phase != HOST_JOB_DONE &&
            !host_console_is_drained(&each->job.console))
            return false;
    return true;
}

bool host_groups_end_idle(const struct host_session *session)
{
    bool ending = false;
    HOST_FOR_EACH (each, &session->board->groups)
        if (each->session == session && each->job.holds == 0) {
            host_job_end(&each->job, 0);
            ending = true;
        }
    return ending;
}

void host_groups_end(struct host_board *board, const struct host_session *session, bool hurry)
{
    HOST_FOR_EACH (each, &board->groups)
        if (!session || each->session == session) {
            each->job.impatient = each->job.impatient || hurry;
            host_job_end(&each->job, 0);
        }
}

/* Whoever reads the host's output waits until every copy of its descriptor is closed. */
void host_groups_disown(struct host_session *session)
{
    HOST_FOR_EACH (each, &session->board->groups) {
        if (each->session != session)
            continue;
        each->session = NULL;
        each->job.host = 0;
        for (int fd = 0; fd <= STDERR_FILENO && each->job.phase == HOST_JOB_RUNNING; fd++)
            dup3(fd, each->fds[fd], O_CLOEXEC);
    }
}

struct host_job *host_groups_running_job(const struct host_session *session)
{
    HOST_FOR_EACH (group, &session->board->groups)
        if (group->session == session && group->job.phase == HOST_JOB_RUNNING)
            return &group->job;
    return NULL;
}
