/* A host's requests that load nothing. */
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "host/board/board.h"
#include "host/util/process.h"
#include "sim/segment/registers.h"
#include "sim/util/atomic.h"

enum {
    HALT_MS = 1000,  /* a core under a debugger may never show as stopped */
    FLUSH_MS = 1000, /* a core that goes on printing is never flushed */
};

static bool has_taken(const struct host_session *session, uint64_t milliseconds)
{
    return uv_now(session->board->mesh.loop) >= session->asked_at + milliseconds;
}

void host_board_attach(struct host_connection *connection, struct host_message *request)
{
    const struct host_session *session = host_session_open(connection, request, request->words[1]);
    if (!session)
        return;
    struct host_draft reply = host_draft_new(HOST_REPLY_OK);
    sim_segment_restore_header(&session->board->mesh.segment);
    host_draft_add_fd(&reply, session->board->mesh.segment.fd);
    host_reply(connection, &reply);
}

void host_board_note_open(struct host_connection *connection, struct host_message *request)
{
    struct host_session *session = host_session_of(connection);
    if (session && host_parse_number(request->words[1], 0, UINT64_MAX, &session->opened))
        host_reply(connection, NULL);
    else if (session)
        host_refuse(connection, "those cores are not on this board");
}

void host_board_name_program(struct host_connection *connection, struct host_message *request)
{
    const struct host_board *board = connection->server->owner;
    uint64_t slot = 0;
    const char *path = host_parse_number(request->words[1], 0, board->mesh.slots - 1, &slot)
                           ? board->cores[host_index_of_slot((uint32_t)slot)].path
                           : NULL;
    if (!path) {
        host_refuse(connection, "no host has loaded that core");
        return;
    }
    struct host_draft reply = host_draft_new(HOST_REPLY_OK);
    host_draft_add(&reply, path);
    host_reply(connection, &reply);
}

static void signal_claimed(struct host_session *session, int number)
{
    for (host_core_mask rest = session->claimed; rest; rest &= rest - 1) {
        const struct host_board_core *board_core = host_board_first_core(session->board, rest);
        if (board_core->group && host_core_is_alive(board_core->core))
            host_core_signal(board_core->core, number);
    }
}

/* A core that holds at its gate is as a reset would leave it. The others become empty, but
 * keep their memory and their program, for `rearm`. */
static void finish_reset(struct host_session *session)
{
    struct host_board *board = session->board;
    host_core_mask started = 0;
    for (host_core_mask rest = session->claimed; rest; rest &= rest - 1) {
        const struct sim_core *shared = host_board_first_core(board, rest)->core->shared;
        if (sim_load(&shared->gate) || sim_load(&shared->state) != SIM_CORE_LOADED)
            started |= rest & -rest;
    }
    if (!host_board_release(board, started))
        return;
    static const struct sim_registers cleared;
    const struct sim_segment *segment = &board->mesh.segment;
    bool done = true;
    for (host_core_mask rest = session->claimed; rest && done; rest &= rest - 1) {
        const uint64_t window = sim_window_at(segment->header, host_first_slot(rest));
        if (started & rest & -rest)
            sim_store(&segment->cores[host_first_slot(rest)].state, SIM_CORE_EMPTY);
        done = pwrite(segment->fd, &cleared, sizeof cleared,
                      (off_t)(window + SIM_REGISTER_FILE_AT)) == sizeof cleared;
    }
    signal_claimed(session, SIGCONT);
    host_session_answer(session, done ? NULL : "shared memory has run out");
}

void host_board_reset(struct host_connection *connection, struct host_message *request)
{
    struct host_session *session = host_session_of(connection);
    if (!session || (request->words[1] && !host_session_claim(session, request->words[1])))
        return;
    if (!request->words[1])
        session->claimed =
            host_board_all_cores(session->board) & ~host_board_taken(session->board, session);
    host_session_defer(session, request, finish_reset);
}

static void finish_halt(struct host_session *session)
{
    for (host_core_mask rest = session->claimed; rest && !has_taken(session, HALT_MS);
         rest &= rest - 1) {
        const struct host_board_core *board_core = host_board_first_core(session->board, rest);
        const pid_t pid = board_core->group ? host_core_pid(board_core->core) : 0;
        if (pid && !host_process_is_stopped(pid))
            return;
    }
    host_session_answer(session, NULL);
}

void host_board_halt(struct host_connection *connection, struct host_message *request)
{
    struct host_session *session = host_session_of(connection);
    if (!session || !host_session_claim(session, request->words[1]))
        return;
    signal_claimed(session, SIGSTOP);
    host_session_defer(session, request, finish_halt);
}

void host_board_resume(struct host_connection *connection, struct host_message *request)
{
    struct host_session *session = host_session_of(connection);
    if (!session || !host_session_claim(session, request->words[1]))
        return;
    signal_claimed(session, SIGCONT);
    host_session_answer(session, NULL);
}

static bool is_flushed(const struct host_session *session)
{
    return host_groups_are_flushed(session) || has_taken(session, FLUSH_MS);
}

static void finish_flush(struct host_session *session)
{
    if (is_flushed(session))
        host_session_answer(session, NULL);
}

void host_board_note_interrupt(struct host_connection *connection, struct host_message *request)
{
    struct host_session *session = host_session_of(connection);
    if (!session)
        return;
    HOST_FOR_EACH (job, &session->board->mesh.jobs)
        if (job->host && job->host == session->pid && job->phase == HOST_JOB_RUNNING) {
            host_job_describe_interruption(job);
            host_job_show_report(job);
        }
    host_session_defer(session, request, finish_flush);
}

void host_board_flush(struct host_connection *connection, struct host_message *request)
{
    struct host_session *session = host_session_of(connection);
    if (session)
        host_session_defer(session, request, finish_flush);
}

static void finish_leaving(struct host_session *session)
{
    if (!is_flushed(session) || host_groups_end_idle(session))
        return;
    host_groups_disown(session);
    session->opened = session->loaded = 0;
    session->has_left = true;
    host_session_answer(session, NULL);
}

/* A private board ends with its host. On a standing one, as on a real one, the cores run on. */
void host_board_leave(struct host_connection *connection, struct host_message *request)
{
    struct host_session *session = host_session_of(connection);
    if (!session)
        return;
    if (session->board->is_private) {
        session->has_left = true;
        host_board_shut(session->board);
    } else {
        host_session_defer(session, request, finish_leaving);
    }
}
