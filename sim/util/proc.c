#include "sim/util/proc.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int sim_proc_open(pid_t pid, const char *name)
{
    char path[64] = "/proc/self/";
    if (pid != SIM_PROC_SELF)
        snprintf(path, sizeof path, "/proc/%d/", (int)pid);
    strncat(path, name, sizeof path - strlen(path) - 1);
    return open(path, O_RDONLY | O_CLOEXEC);
}

static void parse_line(char *line, struct sim_proc_status *status)
{
    char *value = strchr(line, '\t');
    if (!value)
        return;
    *value++ = '\0';
    if (strcmp(line, "State:") == 0)
        status->state = *value;
    else if (strcmp(line, "Tgid:") == 0)
        status->process = (pid_t)strtol(value, NULL, 10);
    else if (strcmp(line, "PPid:") == 0)
        status->parent = (pid_t)strtol(value, NULL, 10);
    else if (strcmp(line, "TracerPid:") == 0)
        status->tracer = (pid_t)strtol(value, NULL, 10);
    else if (strcmp(line, "VmPTE:") == 0)
        status->page_table_kb = (uint32_t)strtoul(value, NULL, 10);
    else if (strcmp(line, "Threads:") == 0)
        status->threads = (uint32_t)strtoul(value, NULL, 10);
}

/* The list of groups can be of any length, so the file is read in pieces. Threads comes last. */
struct sim_proc_status sim_proc_status(pid_t pid)
{
    struct sim_proc_status status = {0};
    const int fd = sim_proc_open(pid, "status");
    if (fd < 0)
        return status;
    char text[1024];
    char line[32];
    size_t length = 0;
    for (ssize_t size = 0; !status.threads && (size = read(fd, text, sizeof text)) > 0;)
        for (ssize_t i = 0; i < size && !status.threads; i++)
            if (text[i] == '\n') {
                line[length] = '\0';
                parse_line(line, &status);
                length = 0;
            } else if (length < sizeof line - 1) {
                line[length++] = text[i];
            }
    close(fd);
    return status;
}

bool sim_proc_descends_from(pid_t pid, pid_t ancestor)
{
    enum {
        MOST_GENERATIONS = 64
    };
    if (pid == SIM_PROC_SELF) /* which is no pid */
        return false;
    for (int step = 0; step < MOST_GENERATIONS && pid > 0 && pid != ancestor; step++)
        pid = sim_proc_status(pid).parent;
    return pid == ancestor;
}
