/* What a thread that is in no wait of the library is doing, as far as /proc shows. */
#ifndef HOST_TOOLS_REPORT_BLOCKING_H
#define HOST_TOOLS_REPORT_BLOCKING_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum report_blocking {
    REPORT_RUNS,              /* or takes turns with other PEs, as under --seed */
    REPORT_SLEEPS,            /* for a time that it has chosen */
    REPORT_AWAITS_OWN_THREAD, /* of its own process, with no time limit: a join, a mutex */
    REPORT_AWAITS_ELSE,       /* input, a child or a debugger; or it is stopped, or unknown */
};

struct report_thread {
    enum report_blocking blocking;
    uint64_t sleep_ms;
    uint64_t switches; /* grows whenever it has run, and is blocked again */
};

struct report_thread report_read_thread(pid_t thread);

/* How many bytes a process has written so far; 0 if the kernel does not count them. */
uint64_t report_bytes_written(pid_t pid);

/* Whether a process handles signals by which it may be waiting to be woken. */
bool report_catches_timers(uint64_t caught); /* or a child's end, or input: those come unasked */
bool report_catches_wakers(uint64_t caught); /* those, or any that a user sends */

#endif
