/* Which of a board's cores are in use, and by whom. */
#include "host/board/board.h"

host_core_mask host_board_all_cores(const struct host_board *board)
{
    const struct sim_header *header = board->mesh.segment.header;
    return host_mask_of_rectangle(0, header->rows, header->cols);
}

struct host_board_core *host_board_first_core(struct host_board *board, host_core_mask mask)
{
    return &board->cores[__builtin_ctzll(mask)];
}

host_core_mask host_board_taken(struct host_board *board, const struct host_session *session)
{
    host_core_mask in_use = 0;
    for (unsigned index = 0; index < SIM_CHIP_MOST_CORES; index++)
        in_use |= (host_core_mask)(board->cores[index].group != NULL) << index;
    host_core_mask taken = 0;
    HOST_FOR_EACH (other, &board->sessions)
        if (other != session)
            taken |= other->claimed | (other->loaded & (other->opened | in_use));
    return taken;
}

bool host_board_release(struct host_board *board, host_core_mask mask)
{
    bool all_free = true;
    for (host_core_mask rest = mask; rest; rest &= rest - 1) {
        struct host_board_core *board_core = host_board_first_core(board, rest);
        if (board_core->group)
            host_core_release(board_core->core, 0);
        all_free = all_free && !board_core->core->owner;
    }
    return all_free;
}

void host_board_wake(struct host_board *board)
{
    if (!uv_is_closing((uv_handle_t *)&board->clock))
        uv_timer_start(&board->clock, board->advance, 0, 0);
}
