#include "host/tools/gdb/command.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/daemon/program.h"
#include "host/daemon/spawn.h"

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
            return sim_error(error, "no PE is at row %u, col %u: the job has %u on a %ux%u mesh",
                             row, col, group->pes, group->rows, group->cols);
    } else if (!host_parse_number(text, 0, group->pes - 1, &number)) {
        return sim_error(error, "%s is no PE: give a number from 0 to %u, or ROW,COL", text,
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

struct sim_string host_gdb_target(uint32_t pe)
{
    return pe == HOST_ALL_PES ? sim_format("all") : sim_format("%u", pe);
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
    sim_error(error, "the mesh's commands for gdb are missing: %s", HOST_GDB_SCRIPT);
    return NULL;
}

char **host_gdb_command(const char *first, const struct host_request *host,
                        char error[SIM_ERROR_BYTES])
{
    const char *chosen = getenv(GDB_VARIABLE);
    char *gdb = NULL;
    if (host_find_program(chosen ? chosen : "gdb", &gdb, error) != 0 && !chosen)
        sim_error(error, "gdb is not installed (Debian: gdb)");
    char *script = gdb ? find_script(error) : NULL;
    if (!script) {
        free(gdb);
        return NULL;
    }
    const size_t count = host ? host_count_words(host->argv) : 0;
    char **const command = host_allocate(6 + count, sizeof *command), **next = command;
    *next++ = gdb;
    *next++ = host_format("-q");
    *next++ = host_format("--command=%s", script);
    *next++ = host_format("--eval-command=%s", first);
    *next++ = host ? host_format("--args") : NULL;
    for (size_t i = 0; i < count; i++)
        *next++ = host_format("%s", i ? host->argv[i] : host->path);
    free(script);
    return command;
}

pid_t host_gdb_start(char *const *command, const char *directory, int fd,
                     char error[SIM_ERROR_BYTES])
{
    const pid_t pid = host_spawn(&(struct host_spawn){
        .path = command[0],
        .argv = command,
        .environment = environ,
        .directory = directory,
        .stdio = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO},
        .inherited = &fd,
        .inherited_count = 1,
        .lifeline = -1,
    });
    if (pid < 0)
        sim_error(error, "cannot execute %s: %s", command[0], strerror(errno));
    return pid;
}
