/* Finding a program's file, and saying why it cannot be executed. */
#ifndef HOST_DAEMON_PROGRAM_H
#define HOST_DAEMON_PROGRAM_H

#include "sim/segment/segment.h"

/*
 * Looks for a program as a shell does. Returns 0 and a path to free, or else the exit status for
 * the failure, with the cause in `error`.
 */
int host_find_program(const char *name, char **path, char error[SIM_ERROR_BYTES]);

/* The same two for the errno with which `path` failed to start. */
int host_explain_spawn(const char *path, int cause, char error[SIM_ERROR_BYTES]);

#endif
