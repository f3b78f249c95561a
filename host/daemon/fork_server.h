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
    bool is_open;
    int socket;
};

/*
 * For a process that is about to be executed: returns the socket on which it is to serve, or -1 if
 * its program cannot be forked. Each program is offered that once.
 */
int host_fork_server_offer(struct host_fork_server *server, const struct host_launch *launch);

/* Returns the pid of a new child of ours; or -1 if no server has that program, or it has failed. */
pid_t host_fork_server_fork(struct host_fork_server *server, const struct host_launch *launch,
                            const struct sim_fork_request *request);

/* Lets the server go on, as its own PE. */
void host_fork_server_close(struct host_fork_server *server);

#endif
