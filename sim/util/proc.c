#include "sim/util/proc.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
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

/* Gives `parse` the start of each line until it returns true, and returns whether it did. */
static bool read_lines(pid_t pid, const char *name, bool (*parse)(char *line, void *context),
                       void *context)
{
    const int fd = sim_proc_open(pid, name);
    if (fd < 0)
        return false;
    char text[1024];
    char line[56];
    size_t length = 0;
    bool done = false;
    for (ssize_t size = 0; !done && (size = read(fd, text, sizeof text)) > 0;)
        for (ssize_t i = 0; i < size && !done; i++)
            if (text[i] == '\n') {
                line[length] = '\0';
                done = parse(line, context);
                length = 0;
            } else if (length < sizeof line - 1) {
                line[length++] = text[i];
            }
    close(fd);
    return done;
}

static bool parse_status(char *line, void *context)
{
    struct sim_proc_status *const status = context;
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

struct sim_proc_status sim_proc_status(pid_t pid)
{
    struct sim_proc_status status = {0};
    read_lines(pid, "status", parse_status, &status);
    return status;
}

struct timer_search {
    pid_t pid;
    uint64_t excepted;
    long id, signal_number; /* of the timer whose lines are being read */
};

static bool is_due_to_self(long timer, long clock)
{
    long period_then_delay[4] = {0};
    return clock >= 0 && /* the CPUs' clocks are negative here, and hardly run during a wait */
           syscall(SYS_timer_gettime, timer, period_then_delay) == 0 &&
           (period_then_delay[2] || period_then_delay[3]);
}

/* A timer has these four lines, in this order. */
static bool parse_timer(char *line, void *context)
{
    struct timer_search *const search = context;
    char *value = strchr(line, ' ');
    if (!value)
        return false;
    *value++ = '\0';
    const long number = strtol(value, NULL, 10);
    if (strcmp(line, "ID:") == 0)
        search->id = number;
    else if (strcmp(line, "signal:") == 0)
        search->signal_number = number;
    else if (strcmp(line, "notify:") == 0 && strstr(value, "none"))
        search->signal_number = 0;
    if (strcmp(line, "ClockID:") != 0 || search->signal_number < 1 || search->signal_number >= NSIG)
        return false;
    const uint64_t sent = sim_signal_bit((int)search->signal_number) & ~search->excepted;
    return sent && (search->pid != SIM_PROC_SELF || is_due_to_self(search->id, number)) &&
           (sim_proc_status(search->pid).caught & sent);
}

bool sim_proc_has_handled_timer(pid_t pid, uint64_t excepted)
{
    return read_lines(pid, "timers", parse_timer,
                      &(struct timer_search){.pid = pid, .excepted = excepted});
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
