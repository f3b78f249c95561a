#include "sim/util/proc.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int sim_proc_open(pid_t pid, const char *name)
{
    char path[64] = "/proc/self/";
    if (pid != SIM_PROC_SELF)
        snprintf(path, sizeof path, "/proc/%d/", (int)pid);
    strncat(path, name, sizeof path - strlen(path) - 1);
    return open(path, O_RDONLY | O_CLOEXEC);
}

/* Returns whether it was the last line that is wanted. */
static bool parse_line(char *line, struct sim_proc_status *status)
{
    char *value = strchr(line, '\t');
    if (!value)
        return false;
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
    else if (strcmp(line, "SigPnd:") == 0)
        status->pending_for_thread = strtoull(value, NULL, 16);
    else if (strcmp(line, "ShdPnd:") == 0)
        status->pending_for_process = strtoull(value, NULL, 16);
    else if (strcmp(line, "SigBlk:") == 0)
        status->blocked = strtoull(value, NULL, 16);
    else if (strcmp(line, "SigIgn:") == 0)
        status->ignored = strtoull(value, NULL, 16);
    else if (strcmp(line, "SigCgt:") == 0)
        status->caught = strtoull(value, NULL, 16);
    else if (strcmp(line, "CoreDumping:") == 0)
        status->is_dumping_core = *value == '1';
    else if (strstr(line, "voluntary_ctxt_switches:"))
        status->switches += strtoull(value, NULL, 10);
    return strcmp(line, "nonvoluntary_ctxt_switches:") == 0;
}

/* The list of groups can be of any length, so the file is read in pieces. */
struct sim_proc_status sim_proc_status(pid_t pid)
{
    struct sim_proc_status status = {0};
    const int fd = sim_proc_open(pid, "status");
    if (fd < 0)
        return status;
    char text[1024];
    char line[56];
    size_t length = 0;
    bool done = false;
    for (ssize_t size = 0; !done && (size = read(fd, text, sizeof text)) > 0;)
        for (ssize_t i = 0; i < size && !done; i++)
            if (text[i] == '\n') {
                line[length] = '\0';
                done = parse_line(line, &status);
                length = 0;
            } else if (length < sizeof line - 1) {
                line[length++] = text[i];
            }
    close(fd);
    return status;
}

bool sim_proc_list(pid_t pid, const char *name, void (*visit)(int number, void *context),
                   void *context)
{
    const int folder = sim_proc_open(pid, name);
    if (folder < 0)
        return false;
    /* Not opendir, which allocates. With 64-bit offsets, a dirent is the kernel's own. */
    _Alignas(struct dirent) char entries[1024];
    for (long size; (size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0;)
        for (long at = 0; at < size;) {
            const struct dirent *const entry = (void *)(entries + at);
            at += entry->d_reclen;
            if (entry->d_name[0] != '.')
                visit((int)strtol(entry->d_name, NULL, 10), context);
        }
    close(folder);
    return true;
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
