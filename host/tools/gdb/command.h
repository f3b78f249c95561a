/* How oshrun and epimesh start gdb with the mesh's commands loaded. */
#ifndef HOST_TOOLS_GDB_COMMAND_H
#define HOST_TOOLS_GDB_COMMAND_H

#include <sys/types.h>

#include "host/daemon/request.h"
#include "host/util/util.h"

#define HOST_ALL_PES UINT32_MAX

/* Reads "5" or "1,1", which must be one of the workgroup's PEs. */
bool host_parse_pe(const char *text, const struct sim_workgroup *group, uint32_t *pe,
                   char error[SIM_ERROR_BYTES]);

/* The same, or "all" for HOST_ALL_PES. */
bool host_gdb_parse_target(const char *text, const struct sim_workgroup *group, uint32_t *pe,
                           char error[SIM_ERROR_BYTES]);

/* The other way round. */
struct sim_string host_gdb_target(uint32_t pe);

/*
 * The words of a gdb that begins with the command `first`, for host_free_words; or null. Unless
 * `host` is null, gdb is to run that request's program.
 */
char **host_gdb_command(const char *first, const struct host_request *host,
                        char error[SIM_ERROR_BYTES]);

/* Starts it on our terminal, and leaves it `fd` to write to. Returns its pid, or -1. */
pid_t host_gdb_start(char *const *command, const char *directory, int fd,
                     char error[SIM_ERROR_BYTES]);

/* host_program.c */
bool host_is_host_program(const char *path);

/* Returns the program's exit status, or 0 if gdb quit first. */
int host_gdb_run_host_program(const struct host_request *request, const char *target);

#endif
