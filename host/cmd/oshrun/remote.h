/* oshrun on a standing board: the job runs in the board's daemon, on oshrun's descriptors. */
#ifndef HOST_CMD_OSHRUN_REMOTE_H
#define HOST_CMD_OSHRUN_REMOTE_H

#include "host/daemon/request.h"

/* Returns the job's status. */
int host_run_on_board(const struct host_request *request, const char *board);

#endif
