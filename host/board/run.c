/* The board's side of an oshrun: it finds the job a free rectangle, and runs it there. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "host/board/board.h"
#include "host/board/guest.h"

struct host_guest {
    struct host_job job;
    struct host_request request;
    struct host_message words;
    int fds[3];
    struct host_board *board;
    struct host_session *session; /* null once oshrun has gone */
    bool started;
};

static void free_guest(struct host_guest *guest)
{
    if (guest->session)
        guest->session->guest = NULL;
    for (size_t i = 0; i < sizeof guest->fds / sizeof *guest->fds; i++)
        host_close(&guest->fds[i]);
    host_message_free(&guest->words);
    free(guest->request.argv);
    host_board_wake(guest->board);
    free(guest);
}

static bool read_request(struct host_request *request, const struct host_message *message,
                         char error[SIM_ERROR_BYTES])
{
    uint64_t numbers[HOST_RUN_PATH] = {0};
    bool valid = message->count > HOST_RUN_ARGV;
    for (size_t i = HOST_RUN_PES; i < HOST_RUN_PATH && valid; i++)
        valid = host_parse_number(message->words[i], 0,
                                  i < HOST_RUN_TIMEOUT_MS ? SIM_MAX_PES : INT64_MAX, &numbers[i]);
    const uint64_t argc = numbers[HOST_RUN_ARGC];
    if (!valid || argc == 0 || argc > message->count - HOST_RUN_ARGV)
        return host_fail(error, "that is no job");
    *request = (struct host_request){
        .argv = host_allocate(argc + 1, sizeof *request->argv),
        .path = message->words[HOST_RUN_PATH],
        .environment = message->words + HOST_RUN_ARGV + argc,
        .directory = message->words[HOST_RUN_DIRECTORY],
        .pes = (uint32_t)numbers[HOST_RUN_PES],
        .rows = (uint32_t)numbers[HOST_RUN_ROWS],
        .cols = (uint32_t)numbers[HOST_RUN_COLS],
        .options = (uint32_t)numbers[HOST_RUN_OPTIONS] & SIM_OPTION_CHECKS,
        .input_pe = (uint32_t)numbers[HOST_RUN_INPUT_PE],
        .tags_output = numbers[HOST_RUN_TAGS_OUTPUT] != 0,
        .timeout_ms = numbers[HOST_RUN_TIMEOUT_MS],
    };
    memcpy(request->argv, message->words + HOST_RUN_ARGV, argc * sizeof *request->argv);
    return true;
}

static bool plan(const struct host_board *board, struct host_request *request,
                 char error[SIM_ERROR_BYTES])
{
    const struct sim_header *header = board->mesh.segment.header;
    if (!host_request_plan(request, error))
        return false;
    if (request->plan.map != SIM_MAP_EXACT)
        return host_fail(error,
                         "%s was not built with oshcc --chip, so it cannot run on a board: "
                         "unset " HOST_BOARD_VARIABLE,
                         request->argv[0]);
    if (request->plan.rows > header->rows)
        return host_fail(error, "this job needs an e64, and the board has an %s",
                         sim_chip_name(sim_chip_of_mesh(header)));
    for (size_t area = 0; area < SIM_AREAS; area++)
        if (request->plan.area_bytes[area] > header->areas[area].bytes)
            return host_fail(error, "this job needs a mesh of its own: unset " HOST_BOARD_VARIABLE);
    return true;
}

static bool place_with_width(const struct host_board *board, host_seats free_seats, uint32_t cols,
                             struct sim_workgroup *group)
{
    const struct sim_header *header = board->mesh.segment.header;
    const uint32_t rows = (group->pes + cols - 1) / cols;
    for (uint32_t row = 0; row + rows <= header->rows; row++)
        for (uint32_t col = 0; col + cols <= header->cols; col++) {
            const uint32_t slot = sim_slot_at(header, row, col);
            if ((host_seats_of_rectangle(slot, rows, cols) & ~free_seats) == 0) {
                *group = (struct sim_workgroup){slot, rows, cols, group->pes};
                return true;
            }
        }
    return false;
}

/* In the shape that it would have by itself; or, unless the user chose that, in any. */
static bool place(const struct host_board *board, host_seats free_seats, bool any_shape,
                  struct sim_workgroup *group)
{
    if (place_with_width(board, free_seats, group->cols < group->pes ? group->cols : group->pes,
                         group))
        return true;
    for (uint32_t cols = board->mesh.segment.header->cols; any_shape && cols > 0; cols--)
        if (cols <= group->pes && place_with_width(board, free_seats, cols, group))
            return true;
    return false;
}

/* Cores that run on after their host has left are taken only when there are no others. */
static bool claim_cores(struct host_guest *guest, bool any_shape, char error[SIM_ERROR_BYTES])
{
    struct host_board *board = guest->board;
    host_seats available = host_board_seats(board) & ~host_board_taken(board, guest->session);
    for (const struct host_session *other = LIST_FIRST(&board->sessions); other;
         other = LIST_NEXT(other, link))
        available &= ~other->opened;
    host_seats idle = 0;
    for (host_seats rest = available; rest; rest &= rest - 1)
        if (!host_board_first_seat(board, rest)->core->owner)
            idle |= rest & -rest;
    struct sim_workgroup *group = &guest->request.workgroup;
    if (!place(board, idle, any_shape, group) && !place(board, available, any_shape, group))
        return host_fail(error,
                         "the board has no free rectangle for %u %s: %d of its %d cores are free "
                         "(see epimesh ps)",
                         group->pes, group->pes == 1 ? "PE" : "PEs",
                         __builtin_popcountll(available),
                         __builtin_popcountll(host_board_seats(board)));
    guest->session->claimed = host_seats_of_rectangle(group->first_slot, group->rows, group->cols);
    return true;
}

static void on_done(struct host_job *job)
{
    struct host_guest *guest = job->owner;
    struct host_session *session = guest->session;
    const int status = job->status;
    free_guest(guest);
    if (!session)
        return;
    session->claimed = 0;
    struct host_draft reply = {0};
    host_draft_add(&reply, HOST_REPLY_OK);
    host_draft_add_number(&reply, (uint64_t)status);
    host_reply(session->connection, &reply);
}

static void start_once_vacant(struct host_session *session)
{
    struct host_guest *guest = session->guest;
    struct host_board *board = session->board;
    if (!host_board_vacate(board, session->claimed))
        return;
    for (host_seats rest = session->claimed; rest; rest &= rest - 1) {
        struct host_seat *seat = host_board_first_seat(board, rest);
        free(seat->path);
        seat->path = NULL;
        sim_window_clear(&board->mesh.segment, seat->core->slot);
    }
    session->step = NULL;
    guest->started = true;
    host_job_start(&guest->job, &board->mesh, &guest->request, guest->fds, on_done, guest);
    guest->job.number = (uint32_t)session->pid;
}

void host_board_run(struct host_connection *connection, struct host_message *request)
{
    struct host_session *session = host_session_open(connection, request, "oshrun");
    if (!session)
        return;
    struct host_guest *guest = host_allocate(1, sizeof *guest);
    *guest = (struct host_guest){.words = *request, .board = session->board, .session = session};
    *request = (struct host_message){0};
    for (size_t i = 0; i < sizeof guest->fds / sizeof *guest->fds; i++) {
        guest->fds[i] = session->fds[i];
        session->fds[i] = -1;
    }
    char error[SIM_ERROR_BYTES];
    const bool valid = read_request(&guest->request, &guest->words, error);
    const bool any_shape = guest->request.cols == 0;
    if (valid && plan(guest->board, &guest->request, error) &&
        claim_cores(guest, any_shape, error)) {
        session->guest = guest;
        host_session_defer(session, request, start_once_vacant);
    } else {
        free_guest(guest);
        host_refuse(connection, "%s", error);
    }
}

void host_board_signal(struct host_connection *connection, struct host_message *request)
{
    const struct host_session *session = connection->state;
    uint64_t number = 0;
    if (!session || !session->guest || !host_parse_number(request->words[1], 1, SIGSYS, &number))
        return;
    if (!session->guest->started) {
        host_refuse(connection, "the job was interrupted before it started");
        host_connection_close(connection);
        return;
    }
    struct host_job *job = &session->guest->job;
    if (number != SIGUSR1 && number != SIGUSR2 && number != SIGSTOP && number != SIGCONT) {
        host_job_interrupt(job, (int)number);
        return;
    }
    for (uint32_t pe = 0; pe < job->workgroup.pes; pe++) {
        struct host_core *core = host_job_core(job, pe);
        if (core->owner == job && host_core_is_alive(core))
            host_core_signal(core, (int)number);
    }
}

void host_guest_abandon(struct host_guest *guest)
{
    guest->session = NULL;
    if (!guest->started) {
        free_guest(guest);
        return;
    }
    host_job_hurry(&guest->job);
    host_job_end(&guest->job, 128 + SIGKILL);
}
