/* oshrun on a standing board: the job runs in the board's daemon, on oshrun's descriptors. */
#ifndef HOST_GUEST_H
#define HOST_GUEST_H

#include "host/daemon/request.h"

/* The words of the request `run`. The arguments follow them, and then the environment. */
enum host_run_word {
    HOST_RUN_PES = 1,
    HOST_RUN_ROWS,
    HOST_RUN_COLS,
    HOST_RUN_OPTIONS,
    HOST_RUN_INPUT_PE,
    HOST_RUN_TAGS_OUTPUT,
    HOST_RUN_TIMEOUT_MS,
    HOST_RUN_ARGC,
    HOST_RUN_PATH, /* the first that is not a number */
    HOST_RUN_DIRECTORY,
    HOST_RUN_ARGV,
};

/* oshrun's side. Returns the job's status. */
int host_run_on_board(const struct host_request *request, const char *board);

#endif
