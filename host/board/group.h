/*
 * The cores that a host has loaded into one workgroup. They are a job, so that the epimesh command
 * finds them, but they come and go one by one, and one that fails does not end the others.
 */
#ifndef HOST_GROUP_H
#define HOST_GROUP_H

#include "host/board/board.h"

struct host_group {
    struct host_job job; /* held once for each core in use */
    struct host_request request;
    char *argv[3];
    int fds[HOST_STANDARD_FDS];
    struct host_board *board;
    struct host_session *session; /* null once the host has gone */
    LIST_ENTRY(host_group) link;
    int stop_status; /* that the job was ended with, which then ends the host too; or 0 */

    /* The last failure that was reported, and how many cores have failed likewise since. */
    ino_t failed_program;
    int failed_status;
    unsigned repeats;
};

/* For group.c, from group_exit.c. */
extern const struct host_core_events host_group_core_events;
void host_group_count_repeats(struct host_group *group);

#endif
