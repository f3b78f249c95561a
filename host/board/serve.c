/* Opens and closes a board, and dispatches its clients' requests. */
#include <stdlib.h>

#include "host/board/board.h"
#include "host/daemon/spawn.h"
#include "host/tools/profile/profile.h"
#include "host/tools/seed/seed.h"
#include "sim/util/cpus.h"

enum {
    STEP_MS = 1,
    CLIENT_DESCRIPTORS = 64,
};

static const struct host_command commands[] = {
    {"host", 1, 1, host_board_attach},
    {"open", 1, 1, host_board_note_open},
    {"load", 7, SIZE_MAX, host_board_load},
    {"rearm", 2, SIZE_MAX, host_board_rearm},
    {"reset", 1, 1, host_board_reset},
    {"reset-all", 0, 0, host_board_reset},
    {"halt", 1, 1, host_board_halt},
    {"resume", 1, 1, host_board_resume},
    {"program", 1, 1, host_board_name_program},
    {"literal", 8, 8, host_board_note_literal},
    {"race", 1, 2, host_board_note_race},
    {"flush", 0, 0, host_board_flush},
    {"interrupted", 0, 0, host_board_note_interrupt},
    {"leave", 0, 0, host_board_leave},
    {"submit", 1, SIZE_MAX, host_board_submit},
    {"signal", 1, 1, host_board_signal},
    {0},
};

static void close_board(struct host_board *board)
{
    if (board->profile)
        host_profile_finish(board->profile, board->last_host ? board->last_host : "", 0, stderr);
    free(board->last_host);
    HOST_FOR_EACH (each, &board->sessions)
        if (board->is_private && each->has_left)
            host_session_answer(each, NULL);
    uv_close((uv_handle_t *)&board->clock, NULL);
    host_server_close(&board->server);
    for (unsigned index = 0; index < SIM_CHIP_MOST_CORES; index++)
        free(board->cores[index].path);
    host_mesh_close(&board->mesh);
    if (board->closed)
        board->closed(board);
}

static void on_clock(uv_timer_t *clock)
{
    struct host_board *board = clock->data;
    bool waits = board->is_closing;
    HOST_FOR_EACH (each, &board->sessions) {
        if (each->step && board->is_closing)
            host_session_answer(each, "the board was shut down");
        else if (each->step)
            each->step(each);
        waits = waits || each->step;
    }
    bool in_use = !LIST_EMPTY(&board->mesh.jobs) || !LIST_EMPTY(&board->groups);
    HOST_FOR_EACH (each, &board->sessions)
        in_use = in_use || each->remote;
    if (board->is_closing && !in_use)
        close_board(board);
    else if (waits)
        uv_timer_start(clock, on_clock, STEP_MS, 0);
}

bool host_board_open(struct host_board *board, uv_loop_t *loop, enum sim_chip chip,
                     const char *name, char error[SIM_ERROR_BYTES])
{
    struct sim_plan plan = sim_chip_plan(chip);
    const char *folder = getenv(HOST_PROFILE_VARIABLE);
    const bool profiles = folder && *folder;
    if (profiles)
        host_profile_plan(&plan);
    if (board->is_private) /* its host may have a seed */
        host_seed_plan(&plan);
    if (!host_reserve_descriptors((size_t)plan.rows * plan.cols * HOST_STREAMS + CLIENT_DESCRIPTORS,
                                  error) ||
        !host_mesh_open(&board->mesh, loop, &plan, error))
        return false;
    for (host_core_mask rest = host_board_all_cores(board); rest; rest &= rest - 1)
        host_board_first_core(board, rest)->core = &board->mesh.cores[host_first_slot(rest)];
    /* The cores inherit it. A host that polls would otherwise get milliseconds at each yield. */
    sim_cpus_shorten_slice();
    uv_timer_init(loop, &board->clock);
    board->clock.data = board;
    board->advance = on_clock;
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
