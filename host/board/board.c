#include "host/board/board.h"

#include <stdlib.h>

#include "host/daemon/spawn.h"
#include "host/tools/profile/profile.h"

enum {
    STEP_MS = 1,
    CLIENT_DESCRIPTORS = 64,
};

static const struct host_command commands[] = {
    {"host", 1, 1, host_board_greet},
    {"open", 1, 1, host_board_note_open},
    {"load", 7, SIZE_MAX, host_board_load},
    {"rearm", 2, SIZE_MAX, host_board_rearm},
    {"reset", 1, 1, host_board_reset},
    {"reset-all", 0, 0, host_board_reset},
    {"halt", 1, 1, host_board_halt},
    {"resume", 1, 1, host_board_resume},
    {"flush", 0, 0, host_board_flush},
    {"leave", 0, 0, host_board_leave},
    {"run", 1, SIZE_MAX, host_board_run},
    {"signal", 1, 1, host_board_signal},
    {0},
};

host_seats host_board_seats(const struct host_board *board)
{
    const struct sim_header *header = board->mesh.segment.header;
    return host_seats_of_rectangle(0, header->rows, header->cols);
}

struct host_seat *host_board_first_seat(struct host_board *board, host_seats seats)
{
    return &board->seats[__builtin_ctzll(seats)];
}

host_seats host_board_taken(struct host_board *board, const struct host_session *session)
{
    host_seats in_use = 0;
    for (unsigned seat = 0; seat < SIM_CHIP_MOST_CORES; seat++)
        in_use |= (host_seats)(board->seats[seat].group != NULL) << seat;
    host_seats taken = 0;
    for (const struct host_session *other = LIST_FIRST(&board->sessions); other;
         other = LIST_NEXT(other, link))
        if (other != session)
            taken |= other->claimed | (other->loaded & (other->opened | in_use));
    return taken;
}

bool host_board_vacate(struct host_board *board, host_seats seats)
{
    bool vacant = true;
    for (host_seats rest = seats; rest; rest &= rest - 1) {
        struct host_seat *seat = host_board_first_seat(board, rest);
        if (seat->group)
            host_core_release(seat->core, 0);
        vacant = vacant && !seat->core->owner;
    }
    return vacant;
}

static void close_board(struct host_board *board)
{
    if (board->profile)
        host_profile_finish(board->profile, board->last_host ? board->last_host : "", 0, stderr);
    free(board->last_host);
    uv_close((uv_handle_t *)&board->clock, NULL);
    host_server_close(&board->server);
    for (unsigned seat = 0; seat < SIM_CHIP_MOST_CORES; seat++)
        free(board->seats[seat].path);
    host_mesh_close(&board->mesh);
    if (board->closed)
        board->closed(board);
}

static void on_clock(uv_timer_t *clock)
{
    struct host_board *board = clock->data;
    bool waits = board->is_closing;
    for (struct host_session *each = LIST_FIRST(&board->sessions); each;
         each = LIST_NEXT(each, link)) {
        if (each->step && board->is_closing)
            host_session_answer(each, "the board was shut down");
        else if (each->step)
            each->step(each);
        waits = waits || each->step;
    }
    bool in_use = !LIST_EMPTY(&board->mesh.jobs) || !LIST_EMPTY(&board->groups);
    for (struct host_session *each = LIST_FIRST(&board->sessions); each;
         each = LIST_NEXT(each, link))
        in_use = in_use || each->guest;
    if (board->is_closing && !in_use)
        close_board(board);
    else if (waits)
        uv_timer_start(clock, on_clock, STEP_MS, 0);
}

void host_board_wake(struct host_board *board)
{
    if (!uv_is_closing((uv_handle_t *)&board->clock))
        uv_timer_start(&board->clock, on_clock, 0, 0);
}

void host_board_shut(struct host_board *board)
{
    board->is_closing = true;
    for (struct host_job *job = LIST_FIRST(&board->mesh.jobs); job; job = LIST_NEXT(job, link))
        if (!board->is_private) {
            host_job_hurry(job);
            host_job_fail(job, SIM_EXIT_FAILURE, "the board was shut down");
        }
    host_groups_end(board, NULL, false);
    host_board_wake(board);
}

bool host_board_open(struct host_board *board, uv_loop_t *loop, enum sim_chip chip,
                     const char *name, char error[SIM_ERROR_BYTES])
{
    struct sim_plan plan = sim_chip_plan(chip);
    const char *folder = getenv(HOST_PROFILE_VARIABLE);
    const bool profiles = folder && *folder;
    if (profiles)
        host_profile_plan(&plan);
    if (!host_reserve_descriptors((size_t)plan.rows * plan.cols * HOST_STREAMS + CLIENT_DESCRIPTORS,
                                  error) ||
        !host_mesh_open(&board->mesh, loop, &plan, error))
        return false;
    for (host_seats rest = host_board_seats(board); rest; rest &= rest - 1)
        host_board_first_seat(board, rest)->core = &board->mesh.cores[host_first_slot(rest)];
    uv_timer_init(loop, &board->clock);
    board->clock.data = board;
    /* As a job can, a private board can do without its socket. */
    const bool listens = host_server_open(&board->server, &board->mesh, name, error);
    board->server.commands = commands;
    board->server.owner = board;
    const bool usable = listens || board->is_private;
    const struct sim_workgroup whole = {0, plan.rows, plan.cols, plan.rows * plan.cols};
    if (usable && profiles)
        board->profile = host_profile_open(folder, &board->mesh.segment, &whole, error);
    if (usable && (board->profile || !profiles))
        return true;
    close_board(board);
    return false;
}
