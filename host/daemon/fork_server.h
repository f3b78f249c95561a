/* The daemon's side of sim/segment/fork_request.h. */
#ifndef HOST_DAEMON_FORK_SERVER_H
#define HOST_DAEMON_FORK_SERVER_H

#include <sys/types.h>

#include "sim/segment/fork_request.h"

struct host_launch;

/* Zeroed, it has no server. */
struct host_fork_server {
    /* The program that was last looked at. Only the pointers are compared. */
    const char *path, *directory;
    char *const *argv, *const *environment;
    bool is_open, is_shut_down;
    int socket;
    uint32_t unanswered;
};

/*
 * For a process that is about to be executed: returns the socket on which it is to serve, or -1 if
 * its program cannot be forked. Each program is offered that once.
 */
int host_fork_server_offer(struct host_fork_server *server, const struct host_launch *launch);

/* Does not wait for the answer. False if no server has that program, or it cannot be asked. */
bool host_fork_server_ask(struct host_fork_server *server, const struct host_launch *launch,
                          const struct sim_fork_request *request);

/* Lets the server go on, as its own PE, without waiting for the others' answers. */
void host_fork_server_ask_no_more(const struct host_fork_server *server);

/* Waits for a new child of ours. False once every request is answered, or never will be. */
bool host_fork_server_next_answer(struct host_fork_server *server, struct sim_fork_answer *answer);

/* That too lets the server go on. */
void host_fork_server_close(struct host_fork_server *server);

#endif
