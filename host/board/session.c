/* A client of the board, from its first request until its socket closes. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "host/board/board.h"
#include "host/daemon/inheritance.h"
#include "host/tools/findings/findings.h"

void host_board_shut(struct host_board *board)
{
    board->is_closing = true;
    HOST_FOR_EACH (job, &board->mesh.jobs)
        if (!board->is_private) {
            host_job_hurry(job);
            host_job_fail(job, SIM_EXIT_FAILURE, "the board was shut down");
        }
    host_groups_end(board, NULL, false);
    host_board_wake(board);
}

static void on_closed(struct host_connection *connection)
{
    struct host_session *session = connection->state;
    struct host_board *board = session->board;
    if (session->remote)
        session->abandon(session->remote);
    host_groups_end(board, session, !session->has_left);
    host_groups_disown(session);
    LIST_REMOVE(session, link);
    host_close_all(session->fds, HOST_STANDARD_FDS);
    host_message_free(&session->request);
    host_findings_release(session->findings);
    host_options_free(&session->options);
    free(session->notes);
    free(session->name);
    free(session);
    if (connection == board->only_host && !board->is_closing)
        host_board_shut(board);
}

struct host_session *host_session_open(struct host_connection *connection,
                                       struct host_message *request, const char *name)
{
    struct host_board *board = connection->server->owner;
    const char *refusal = NULL;
    if (connection->state || request->fd_count != HOST_STANDARD_FDS)
        refusal = "a client begins once, with its three standard descriptors";
    else if (board->is_closing)
        refusal = "the board was shut down";
    else if (board->is_private && connection != board->only_host)
        refusal = "that board is private to a host program: start one with epimesh daemon";
    if (refusal) {
        host_refuse(connection, "%s", refusal);
        return NULL;
    }
    struct ucred peer = {0};
    socklen_t size = sizeof peer;
    getsockopt(connection->fd, SOL_SOCKET, SO_PEERCRED, &peer, &size);
    struct host_session *session = host_allocate(1, sizeof *session);
    *session = (struct host_session){
        .board = board, .connection = connection, .pid = peer.pid, .name = host_format("%s", name)};
    for (size_t i = 0; i < HOST_STANDARD_FDS; i++) {
        session->fds[i] = request->fds[i];
        request->fds[i] = -1;
    }
    LIST_INSERT_HEAD(&board->sessions, session, link);
    connection->state = session;
    connection->closed = on_closed;
    return session;
}

struct host_session *host_session_of(struct host_connection *connection)
{
    struct host_session *session = connection->state;
    if (!session || session->step || session->remote || session->has_left)
        host_refuse(connection, "that request is out of turn");
    else if (session->board->is_closing)
        host_refuse(connection, "the board was shut down");
    else
        return session;
    return NULL;
}

static const struct host_session *user_of(struct host_board *board,
                                          const struct host_session *session, host_core_mask mask)
{
    const struct host_session *other = LIST_FIRST(&board->sessions);
    while (other == session || !((other->claimed | other->loaded) & mask))
        other = LIST_NEXT(other, link);
    return other;
}

bool host_session_claim(struct host_session *session, const char *word)
{
    struct host_board *board = session->board;
    host_core_mask mask = 0;
    if (!host_parse_number(word, 0, UINT64_MAX, &mask) || (mask & ~host_board_all_cores(board))) {
        host_refuse(session->connection, "those cores are not on this board");
        return false;
    }
    const host_core_mask taken = mask & host_board_taken(board, session);
    if (taken) {
        const struct host_session *user = user_of(board, session, taken & -taken);
        const struct sim_header *header = board->mesh.segment.header;
        const uint32_t slot = host_first_slot(taken);
        host_refuse(session->connection, "the core at row %u, col %u is in use by %s (pid %d)",
                    sim_slot_row(header, slot), sim_slot_col(header, slot), user->name,
                    (int)user->pid);
        return false;
    }
    session->claimed = mask;
    return true;
}

void host_session_defer(struct host_session *session, struct host_message *request,
                        void (*step)(struct host_session *session))
{
    session->request = *request;
    *request = (struct host_message){0};
    session->step = step;
    session->asked_at = uv_now(session->board->mesh.loop);
    host_board_wake(session->board);
}

/* As on a real board, a core's failure is not its host's, unless the user has asked for that. */
static int exit_status(const struct host_session *session)
{
    const struct host_findings *findings = session->findings;
    if (!findings || !(findings->policy.is_strict || findings->policy.keeps_going))
        return session->stop_status;
    return findings->status ?: findings->stop_status ?: session->stop_status;
}

void host_session_answer(struct host_session *session, const char *refusal)
{
    if (refusal)
        host_refuse(session->connection, "%s", refusal);
    else if (session->has_left)
        host_reply_number(session->connection, (uint64_t)exit_status(session));
    else
        host_reply(session->connection, NULL);
    session->step = NULL;
    session->claimed = 0;
    host_message_free(&session->request);
}

bool host_session_read_options(struct host_session *session, char *const *context,
                               char error[SIM_ERROR_BYTES])
{
    if (session->findings)
        return true;
    struct host_request request = {.directory = context[0],
                                   .environment = (char **)context + 1,
                                   .options = SIM_OPTION_CHECKS,
                                   .is_for_host = true};
    const char *text = host_request_getenv(&request, HOST_OPTIONS_VARIABLE);
    if (!text)
        text = host_request_getenv(&request, SIM_OPTIONS_VARIABLE);
    free(session->notes);
    size_t size = 0;
    FILE *notes = host_check_memory(open_memstream(&session->notes, &size));
    if (host_options_inherit(&request, text ? text : "", "a host program's cores", notes, error))
        session->findings = host_findings_new(&request, error);
    fclose(notes);
    host_options_free(&session->options);
    session->options = (struct host_request){
        .given = request.given, .given_count = request.given_count, .options = request.options};
    return session->findings != NULL;
}
