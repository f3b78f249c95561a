/* Loading: the cores' old processes end, new ones start, and each fills its window and waits. */
#include <stdlib.h>
#include <string.h>

#include "host/board/board.h"
#include "host/board/group.h"
#include "host/tools/findings/findings.h"
#include "host/twin/structs.h"
#include "sim/util/atomic.h"

/* The words of the two requests. */
enum {
    CORES = 1,
    GROUP,
    PATH = GROUP + 4,
    LOAD_CONTEXT,
    REARM_CONTEXT = CORES + 1,
};

static void await_gates(struct host_session *session)
{
    bool failed = false;
    for (host_core_mask rest = session->claimed; rest; rest &= rest - 1) {
        const struct host_core *core = host_board_first_core(session->board, rest)->core;
        const bool alive = host_core_is_alive(core);
        const bool has_loaded = core->has_notified && !sim_load(&core->shared->abort_reason);
        if (alive && !has_loaded && sim_load(&core->shared->state) == SIM_CORE_EMPTY)
            return;
        failed = failed || (!alive && !sim_load(&core->shared->gate));
    }
    if (!failed)
        host_session_answer(session, NULL);
    else if (host_board_release(session->board, session->claimed) &&
             host_groups_are_flushed(session))
        host_session_answer(session, "the program ended while it was being loaded");
}

static void compare_structs(const struct host_session *session, const struct host_board_core *first)
{
    char *const host = host_format("/proc/%d/exe", (int)session->pid);
    struct host_job *const job = &first->group->job;
    host_structs_compare(job, first->path, host);
    if (job->phase != HOST_JOB_RUNNING && session->findings->stop_status == 0)
        session->findings->stop_status = job->status;
    free(host);
}

static void start_cores(struct host_session *session, uint32_t options, char *const *context)
{
    struct host_board *board = session->board;
    HOST_FOR_EACH (each, &board->sessions)
        each->loaded &= ~session->claimed;
    session->loaded |= session->claimed;
    session->step = await_gates;
    char error[SIM_ERROR_BYTES];
    for (host_core_mask rest = session->claimed; rest; rest &= rest - 1)
        if (!host_group_start_core(session, host_board_first_core(board, rest), options, context,
                                   error)) {
            host_board_release(board, session->claimed);
            host_session_answer(session, error);
            return;
        }
    if (session->claimed && !(options & SIM_OPTION_WARM))
        compare_structs(session, host_board_first_core(board, session->claimed));
}

static bool read_workgroup(const struct host_board *board, char *const *words,
                           struct sim_workgroup *group)
{
    const struct sim_header *header = board->mesh.segment.header;
    uint64_t slot = 0;
    uint64_t rows = 0;
    uint64_t cols = 0;
    uint64_t pes = 0;
    const bool valid =
        host_parse_number(words[0], 0, board->mesh.slots - 1, &slot) &&
        sim_slot_col(header, (uint32_t)slot) < header->cols &&
        host_parse_number(words[1], 1, header->rows - sim_slot_row(header, (uint32_t)slot),
                          &rows) &&
        host_parse_number(words[2], 1, header->cols - sim_slot_col(header, (uint32_t)slot),
                          &cols) &&
        host_parse_number(words[3], 1, rows * cols, &pes);
    *group = (struct sim_workgroup){(uint32_t)slot, (uint32_t)rows, (uint32_t)cols, (uint32_t)pes};
    return valid;
}

static bool has_members(const struct host_board *board, const struct sim_workgroup *group,
                        host_core_mask mask)
{
    for (uint32_t pe = 0; pe < group->pes; pe++)
        mask &= ~host_mask_of_slot(sim_slot_of_pe(board->mesh.segment.header, group, pe));
    return mask == 0;
}

static void load_once_free(struct host_session *session)
{
    struct host_board *board = session->board;
    char *const *words = session->request.words;
    struct sim_workgroup group;
    if (!read_workgroup(board, words + GROUP, &group) ||
        !has_members(board, &group, session->claimed)) {
        host_session_answer(session, "those cores are not in a workgroup of this board");
        return;
    }
    if (!host_board_release(board, session->claimed))
        return;
    for (host_core_mask rest = session->claimed; rest; rest &= rest - 1) {
        struct host_board_core *board_core = host_board_first_core(board, rest);
        free(board_core->path);
        board_core->path = host_format("%s", words[PATH]);
        board_core->workgroup = group;
        stat(board_core->path, &board_core->file);
        sim_window_clear(&board->mesh.segment, board_core->core->slot);
    }
    start_cores(session, 0, words + LOAD_CONTEXT);
}

void host_board_load(struct host_connection *connection, struct host_message *request)
{
    struct host_session *session = host_session_of(connection);
    if (session && host_session_claim(session, request->words[CORES]))
        host_session_defer(session, request, load_once_free);
}

static bool is_same_program(const struct host_board_core *board_core)
{
    struct stat now;
    return stat(board_core->path, &now) == 0 && now.st_ino == board_core->file.st_ino &&
           now.st_mtim.tv_sec == board_core->file.st_mtim.tv_sec &&
           now.st_mtim.tv_nsec == board_core->file.st_mtim.tv_nsec;
}

static void rearm_once_free(struct host_session *session)
{
    for (host_core_mask rest = session->claimed; rest; rest &= rest - 1) {
        const struct host_board_core *board_core = host_board_first_core(session->board, rest);
        char error[SIM_ERROR_BYTES];
        if (!board_core->path) {
            session->claimed &= ~(rest & -rest);
        } else if (!is_same_program(board_core)) {
            sim_error(error, "%s has changed since it was loaded: load it again", board_core->path);
            host_session_answer(session, error);
            return;
        }
    }
    if (host_board_release(session->board, session->claimed))
        start_cores(session, SIM_OPTION_WARM, session->request.words + REARM_CONTEXT);
}

void host_board_rearm(struct host_connection *connection, struct host_message *request)
{
    struct host_session *session = host_session_of(connection);
    if (session && host_session_claim(session, request->words[CORES]))
        host_session_defer(session, request, rearm_once_free);
}
