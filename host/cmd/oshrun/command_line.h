/* oshrun's command line: [OPTION]... PROGRAM [ARGUMENT]..., and more of the same after colons. */
#ifndef HOST_CMD_OSHRUN_COMMAND_LINE_H
#define HOST_CMD_OSHRUN_COMMAND_LINE_H

#include "host/daemon/request.h"

/*
 * Fills in the request from EPIMESH_OPTIONS and its `command`, and finds its programs. Returns 0,
 * or else the exit status, with the cause in `error`.
 */
int host_command_line_read(struct host_request *request, char error[SIM_ERROR_BYTES]);

#endif
