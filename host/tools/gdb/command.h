/* How oshrun and epimesh start gdb with the mesh's commands loaded. */
#ifndef HOST_TOOLS_GDB_COMMAND_H
#define HOST_TOOLS_GDB_COMMAND_H

#include "sim/segment/segment.h"

#define HOST_ALL_PES UINT32_MAX

/* Reads "5" or "1,1", which must be one of the workgroup's PEs. */
bool host_parse_pe(const char *text, const struct sim_workgroup *group, uint32_t *pe,
                   char error[SIM_ERROR_BYTES]);

/* The same, or "all" for HOST_ALL_PES. */
bool host_gdb_parse_target(const char *text, const struct sim_workgroup *group, uint32_t *pe,
                           char error[SIM_ERROR_BYTES]);

struct host_gdb_command {
    char *argv[8]; /* the first is a full path */
};

/* How oshrun hands over PEs that it holds before main. */
struct host_gdb_handover {
    int detach_fd;   /* gdb writes a byte here if it has detached from every PE when it quits */
    bool serialized; /* as under --seed: no PE can get to main by itself */
};

/* Without a handover, gdb attaches to PEs that run. */
bool host_gdb_command_make(struct host_gdb_command *command, uint32_t job, uint32_t pe,
                           const struct host_gdb_handover *handover, char error[SIM_ERROR_BYTES]);

/* The program and its arguments are to follow. gdb writes its exit status to `status_fd`. */
bool host_gdb_command_for_host(struct host_gdb_command *command, const char *target, int status_fd,
                               char error[SIM_ERROR_BYTES]);
void host_gdb_command_free(struct host_gdb_command *command);

#endif
