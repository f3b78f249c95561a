/* oshrun --gdb on a host program, which loads its cores itself: gdb runs it, and follows. */
#ifndef HOST_TOOLS_GDB_HOST_PROGRAM_H
#define HOST_TOOLS_GDB_HOST_PROGRAM_H

#include "host/daemon/request.h"

bool host_is_host_program(const char *path);

/* Returns the program's exit status, or 0 if gdb quit first. */
int host_gdb_run_host_program(const struct host_request *request, const char *target);

#endif
