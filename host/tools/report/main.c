/*
 * Does the daemon's reporting for a program that runs by itself; see sim/pe/singleton.h.
 *
 *   report expand TEXT
 *   report watch SLOT <SEGMENT
 */
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "host/tools/report/report.h"
#include "sim/segment/launch.h"

enum {
    QUIT_ATTEMPTS = 100,
    QUIT_INTERVAL_MS = 10
};

/* Sleeps, but no longer than the program lives: whoever reads its output waits for us too. */
static bool outlives(pid_t pid, int handle, int milliseconds)
{
    struct pollfd exit = {.fd = handle, .events = POLLIN};
    return poll(&exit, 1, milliseconds) <= 0 && kill(pid, 0) == 0;
}

static pid_t only_process(const void *pid, uint32_t slot)
{
    (void)slot;
    return *(const pid_t *)pid;
}

static void watch_core(const struct sim_segment *segment, uint32_t slot, pid_t pid)
{
    const int handle = (int)syscall(SYS_pidfd_open, pid, 0);
    const struct report_job job = {segment, {slot, 1, 1, 1}, only_process, &pid};
    sim_segment_protect_assignments(segment, false); /* for the probe */
    struct report_watch *watch = report_watch_new(&job);
    bool deadlocked = false;
    while (watch && !deadlocked && outlives(pid, handle, REPORT_WATCH_MS))
        deadlocked = report_watch_tick(watch);
    report_watch_free(watch);
    if (!deadlocked)
        return;

    report_deadlock(stderr, &job);
    segment->cores[slot].abort_status = SIM_EXIT_DEADLOCK;
    for (int attempt = 1; attempt <= QUIT_ATTEMPTS; attempt++) {
        kill(pid, attempt < QUIT_ATTEMPTS ? SIM_QUIT_SIGNAL : SIGKILL);
        if (!outlives(pid, handle, QUIT_INTERVAL_MS))
            break;
    }
}

static int watch_slot(const char *number)
{
    char error[SIM_ERROR_BYTES];
    struct sim_segment segment;
    if (!sim_segment_open(&segment, STDIN_FILENO, error)) {
        fprintf(stderr, "epimesh: %s\n", error);
        return SIM_EXIT_FAILURE;
    }
    /* The program must find no child that it did not make, and its pipes must close with it. */
    close(STDOUT_FILENO);
    closefrom(STDERR_FILENO + 1);
    const unsigned long slot = strtoul(number, NULL, 10);
    const pid_t program = getppid();
    if (slot < segment.header->rows << segment.header->col_bits &&
        program == segment.header->creator && fork() == 0)
        watch_core(&segment, (uint32_t)slot, program);
    sim_segment_close(&segment);
    return 0;
}

int main(int argc, char **argv)
{
    if (argc == 3 && strcmp(argv[1], "expand") == 0) {
        report_expand(stderr, argv[2], getppid());
        return 0;
    }
    if (argc == 3 && strcmp(argv[1], "watch") == 0)
        return watch_slot(argv[2]);
    fputs("epimesh: this tool is run by the library, for programs started without oshrun\n",
          stderr);
    return SIM_EXIT_FAILURE;
}
