/*
 * What the daemon and a fork server agree on. Forking is several times cheaper than executing a
 * program. So a job's first process stops in the library's constructor, before any code of the
 * user's has run, and forks each other PE when the daemon asks. Then it goes on as its own PE.
 *
 * The daemon sends several requests, and then waits for an answer from each new process. A server
 * that cannot fork closes the socket instead, and the daemon executes the program for the rest.
 */
#ifndef SIM_SEGMENT_FORK_REQUEST_H
#define SIM_SEGMENT_FORK_REQUEST_H

#include <stdbool.h>
#include <stdint.h>

/*
 * The server's end of the socket, and the descriptor of its own lifeline: "SOCKET,LIFELINE". It
 * follows SIM_LAUNCH_VARIABLE and SIM_PE_VARIABLE, so that a child can write its own `variables`
 * over all three. It is empty once it has been used.
 */
#define SIM_FORK_VARIABLE "EPIMESH_FORK"
#define SIM_FORK_FORMAT SIM_FORK_VARIABLE "=%08d,%08d" /* wide, to make room for longer values */

struct sim_fork_request {
    uint32_t slot;
    char variables[128]; /* each ends with a null */
    /* These travel as SCM_RIGHTS, and so have other numbers in the server. */
    struct {
        int stdio[3];
        int lifeline; /* an opening of the pipe that no other core has */
    } descriptors;
};

struct sim_fork_answer {
    uint32_t slot;
    int32_t pid;
};

bool sim_fork_request_send(int socket, const struct sim_fork_request *request);

/* False once the daemon has closed its end. */
bool sim_fork_request_receive(int socket, struct sim_fork_request *request);

/*
 * Whether a library's constructors are known to do nothing that each PE must do for itself, such
 * as to print, start a thread, open a file or seed a generator. Takes a path or a soname.
 */
bool sim_library_can_be_forked(const char *path);

#endif
