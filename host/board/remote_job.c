/* The board's side of an oshrun: it finds the job a free rectangle, and runs it there. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "host/board/board.h"
#include "host/daemon/options.h"

/* The words of the request `submit`. */
enum {
    PATH = 1,
    DIRECTORY,
    OPTION_COUNT,
    ARGUMENT_COUNT,
    OPTIONS,
};

struct host_remote_job {
    struct host_job job;
    struct host_request request;
    struct host_message words;
    int fds[HOST_STANDARD_FDS];
    struct host_board *board;
    struct host_session *session; /* null once oshrun has gone */
    bool started;
};

static void free_remote_job(struct host_remote_job *remote)
{
    if (remote->session)
        remote->session->remote = NULL;
    host_close_all(remote->fds, HOST_STANDARD_FDS);
    host_message_free(&remote->words);
    free(remote->request.argv);
    free(remote->request.working_directory);
    host_board_wake(remote->board);
    free(remote);
}

static bool apply_option(struct host_request *request, const char *word,
                         char error[SIM_ERROR_BYTES])
{
    const struct host_option *option = host_option_find(word);
    if (!option)
        return sim_error(error, "the board does not know the option %s", word);
    if (option->own_mesh)
        return sim_error(error, "%s needs a mesh of its own: %s", option->name, option->own_mesh);
    return host_option_apply(option, request, word, error);
}

static bool read_request(struct host_request *request, const struct host_message *message,
                         char error[SIM_ERROR_BYTES])
{
    char **words = message->words;
    uint64_t options = 0;
    uint64_t argc = 0;
    if (message->count <= OPTIONS ||
        !host_parse_number(words[OPTION_COUNT], 0, message->count - OPTIONS, &options) ||
        !host_parse_number(words[ARGUMENT_COUNT], 1, message->count - OPTIONS - options, &argc))
        return sim_error(error, "that is no job");
    *request = (struct host_request){
        .argv = host_allocate(argc + 1, sizeof *request->argv),
        .path = words[PATH],
        .environment = words + OPTIONS + options + argc,
        .directory = words[DIRECTORY],
        .given = words + OPTIONS,
        .given_count = options,
        .options = SIM_OPTION_CHECKS,
    };
    memcpy(request->argv, words + OPTIONS + options, argc * sizeof *request->argv);
    for (size_t i = 0; i < options; i++)
        if (!apply_option(request, request->given[i], error))
            return false;
    return true;
}

static bool plan(const struct host_board *board, struct host_request *request,
                 char error[SIM_ERROR_BYTES])
{
    const struct sim_header *header = board->mesh.segment.header;
    if (!host_request_plan(request, error))
        return false;
    if (request->plan.map != SIM_MAP_EXACT)
        return sim_error(error,
                         "%s was not built with oshcc --chip, so it cannot run on a board: "
                         "unset " HOST_BOARD_VARIABLE,
                         request->argv[0]);
    if (request->plan.rows > header->rows)
        return sim_error(error, "this job needs an e64, and the board has an %s",
                         sim_chip_name(sim_chip_of_mesh(header)));
    for (size_t area = 0; area < SIM_AREAS; area++)
        if (request->plan.area_bytes[area] > header->areas[area].bytes)
            return sim_error(error, "this job needs a mesh of its own: unset " HOST_BOARD_VARIABLE);
    return true;
}

static bool place_with_width(const struct host_board *board, host_core_mask free_cores,
                             uint32_t cols, struct sim_workgroup *group)
{
    const struct sim_header *header = board->mesh.segment.header;
    const uint32_t rows = (group->pes + cols - 1) / cols;
    for (uint32_t row = 0; row + rows <= header->rows; row++)
        for (uint32_t col = 0; col + cols <= header->cols; col++) {
            const uint32_t slot = sim_slot_at(header, row, col);
            if ((host_mask_of_rectangle(slot, rows, cols) & ~free_cores) == 0) {
                *group = (struct sim_workgroup){slot, rows, cols, group->pes};
                return true;
            }
        }
    return false;
}

/* In the shape that it would have by itself; or, unless the user chose that, in any. */
static bool place(const struct host_board *board, host_core_mask free_cores, bool any_shape,
                  struct sim_workgroup *group)
{
    if (place_with_width(board, free_cores, group->cols < group->pes ? group->cols : group->pes,
                         group))
        return true;
    for (uint32_t cols = board->mesh.segment.header->cols; any_shape && cols > 0; cols--)
        if (cols <= group->pes && place_with_width(board, free_cores, cols, group))
            return true;
    return false;
}

/* Cores that run on after their host has left are taken only when there are no others. */
static bool claim_cores(struct host_remote_job *remote, bool any_shape, char error[SIM_ERROR_BYTES])
{
    struct host_board *board = remote->board;
    host_core_mask available =
        host_board_all_cores(board) & ~host_board_taken(board, remote->session);
    HOST_FOR_EACH (other, &board->sessions)
        available &= ~other->opened;
    host_core_mask idle = 0;
    for (host_core_mask rest = available; rest; rest &= rest - 1)
        if (!host_board_first_core(board, rest)->core->owner)
            idle |= rest & -rest;
    struct sim_workgroup *group = &remote->request.workgroup;
    if (!place(board, idle, any_shape, group) && !place(board, available, any_shape, group))
        return sim_error(error,
                         "the board has no free rectangle for %u %s: %d of its %d cores are free "
                         "(see epimesh ps)",
                         group->pes, group->pes == 1 ? "PE" : "PEs",
                         __builtin_popcountll(available),
                         __builtin_popcountll(host_board_all_cores(board)));
    remote->session->claimed = host_mask_of_rectangle(group->first_slot, group->rows, group->cols);
    return true;
}

static void on_done(struct host_job *job)
{
    struct host_remote_job *remote = job->owner;
    struct host_session *session = remote->session;
    const int status = job->status;
    free_remote_job(remote);
    if (!session)
        return;
    session->claimed = 0;
    host_reply_number(session->connection, (uint64_t)status);
}

static void start_once_free(struct host_session *session)
{
    struct host_remote_job *remote = session->remote;
    struct host_board *board = session->board;
    if (!host_board_release(board, session->claimed))
        return;
    for (host_core_mask rest = session->claimed; rest; rest &= rest - 1) {
        struct host_board_core *board_core = host_board_first_core(board, rest);
        free(board_core->path);
        board_core->path = NULL;
        sim_window_clear(&board->mesh.segment, board_core->core->slot);
    }
    session->step = NULL;
    remote->started = true;
    host_job_open(&remote->job, &board->mesh, &remote->request, remote->fds, on_done, remote);
    remote->job.number = (uint32_t)session->pid;
    host_job_start(&remote->job);
}

static void abandon(struct host_remote_job *remote)
{
    remote->session = NULL;
    if (!remote->started) {
        free_remote_job(remote);
        return;
    }
    host_job_hurry(&remote->job);
    host_job_end(&remote->job, 128 + SIGKILL);
}

void host_board_submit(struct host_connection *connection, struct host_message *request)
{
    struct host_session *session = host_session_open(connection, request, "oshrun");
    if (!session)
        return;
    struct host_remote_job *remote = host_allocate(1, sizeof *remote);
    *remote =
        (struct host_remote_job){.words = *request, .board = session->board, .session = session};
    *request = (struct host_message){0};
    for (size_t i = 0; i < HOST_STANDARD_FDS; i++) {
        remote->fds[i] = session->fds[i];
        session->fds[i] = -1;
    }
    char error[SIM_ERROR_BYTES];
    const bool valid = read_request(&remote->request, &remote->words, error);
    const bool any_shape = remote->request.cols == 0;
    if (valid && plan(remote->board, &remote->request, error) &&
        claim_cores(remote, any_shape, error)) {
        session->remote = remote;
        session->abandon = abandon;
        host_session_defer(session, request, start_once_free);
    } else {
        free_remote_job(remote);
        host_refuse(connection, "%s", error);
    }
}

void host_board_signal(struct host_connection *connection, struct host_message *request)
{
    const struct host_session *session = connection->state;
    uint64_t number = 0;
    if (!session || !session->remote || !host_parse_number(request->words[1], 1, SIGSYS, &number))
        return;
    if (!session->remote->started) {
        host_refuse(connection, "the job was interrupted before it started");
        host_connection_close(connection);
        return;
    }
    struct host_job *job = &session->remote->job;
    if (number == SIGUSR1 || number == SIGUSR2 || number == SIGSTOP || number == SIGCONT)
        host_job_signal(job, (int)number);
    else
        host_job_interrupt(job, (int)number);
}
