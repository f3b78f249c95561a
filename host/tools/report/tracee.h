/* Stopping a thread of another process for a moment, and reading that process's memory. */
#ifndef HOST_TOOLS_REPORT_TRACEE_H
#define HOST_TOOLS_REPORT_TRACEE_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/*
 * One at a time. `signal_due` gets one that it was about to take, or 0. False with errno; a thread
 * that was too slow still stops later, and host_reap lets it go.
 */
bool report_tracee_stop(pid_t thread, int *signal_due);
void report_tracee_release(pid_t thread, int signal_due);

enum {
    REPORT_FOR_EVER = INT32_MAX
};

/* Whether this is a child that has been asked to let go; see host/util/process.h. */
bool report_tracee_is_wanted(void);

/* Waits for a traced thread's next stop. `signal` gets the one that caused it, or 0. */
bool report_tracee_await(pid_t thread, int milliseconds, int *signal);

/* False unless all of it could be read. Then `to` has the part before the first bad page. */
bool report_tracee_read(pid_t pid, uint64_t address, void *to, size_t bytes);

#endif
