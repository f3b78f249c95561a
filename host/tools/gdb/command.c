#include "host/tools/gdb/command.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/daemon/spawn.h"
#include "host/util/util.h"

#define GDB_VARIABLE "EPIMESH_GDB"

bool host_parse_pe(const char *text, const struct sim_workgroup *group, uint32_t *pe,
                   char error[SIM_ERROR_BYTES])
{
    uint32_t row = 0;
    uint32_t col = 0;
    uint64_t number = 0;
    if (host_parse_pair(text, ",", SIM_MAX_PES, &row, &col)) {
        number = (uint64_t)row * group->cols + col;
        if (col >= group->cols || number >= group->pes)
            return host_fail(error, "no PE is at row %u, col %u: the job has %u on a %ux%u mesh",
                             row, col, group->pes, group->rows, group->cols);
    } else if (!host_parse_number(text, 0, group->pes - 1, &number)) {
        return host_fail(error, "%s is no PE: give a number from 0 to %u, or ROW,COL", text,
                         group->pes - 1);
    }
    *pe = (uint32_t)number;
    return true;
}

bool host_gdb_parse_target(const char *text, const struct sim_workgroup *group, uint32_t *pe,
                           char error[SIM_ERROR_BYTES])
{
    *pe = HOST_ALL_PES;
    return strcmp(text, "all") == 0 || host_parse_pe(text, group, pe, error);
}

/* The build tree is laid out like an installed one, and either may have been moved. */
static char *find_script(char error[SIM_ERROR_BYTES])
{
    char *self = realpath("/proc/self/exe", NULL);
    char *path = host_format("%s/../lib/epimesh/gdb/epimesh.py", self ? dirname(self) : ".");
    free(self);
    if (access(path, R_OK) == 0)
        return path;
    free(path);
    if (access(HOST_GDB_SCRIPT, R_OK) == 0)
        return host_format("%s", HOST_GDB_SCRIPT);
    host_fail(error, "the mesh's commands for gdb are missing: %s", HOST_GDB_SCRIPT);
    return NULL;
}

enum {
    COMMON_WORDS = 3
};

static bool begin_command(struct host_gdb_command *command, char error[SIM_ERROR_BYTES])
{
    const char *chosen = getenv(GDB_VARIABLE);
    char *gdb = NULL;
    if (host_find_program(chosen ? chosen : "gdb", &gdb, error) != 0)
        return chosen ? false : host_fail(error, "gdb is not installed (Debian: gdb)");
    char *script = find_script(error);
    if (!script) {
        free(gdb);
        return false;
    }
    *command =
        (struct host_gdb_command){{gdb, host_format("-q"), host_format("--command=%s", script)}};
    free(script);
    return true;
}

bool host_gdb_command_make(struct host_gdb_command *command, uint32_t job, uint32_t pe,
                           const struct host_gdb_handover *handover, char error[SIM_ERROR_BYTES])
{
    if (!begin_command(command, error))
        return false;
    char *target = pe == HOST_ALL_PES ? host_format("all") : host_format("%u", pe);
    command->argv[COMMON_WORDS] =
        handover ? host_format("--eval-command=mesh-attach %u %s %d %s", job, target,
                               handover->detach_fd, handover->serialized ? "together" : "singly")
                 : host_format("--eval-command=mesh-attach %u %s", job, target);
    free(target);
    return true;
}

bool host_gdb_command_for_host(struct host_gdb_command *command, const char *target, int status_fd,
                               char error[SIM_ERROR_BYTES])
{
    if (!begin_command(command, error))
        return false;
    command->argv[COMMON_WORDS] = host_format("--eval-command=mesh-host %s %d", target, status_fd);
    command->argv[COMMON_WORDS + 1] = host_format("--args");
    return true;
}

void host_gdb_command_free(struct host_gdb_command *command)
{
    for (char **word = command->argv; *word; word++)
        free(*word);
    *command = (struct host_gdb_command){0};
}
