/* Finding out whether a thread only polls, by following it round its loop. */
#ifndef HOST_TOOLS_REPORT_POLL_H
#define HOST_TOOLS_REPORT_POLL_H

#include "host/tools/report/report.h"
#include "host/tools/report/trace.h"

enum {
    REPORT_OWN_PE = -1,
    REPORT_UNKNOWN_PE = -2,
    REPORT_LONGEST_NAP_MS = 1000,
};

/* What a loop looks at. Whatever is not known is 0. */
struct report_read {
    char routine[SIM_NAME_BYTES]; /* empty for a plain load */
    uint64_t address;
    size_t bytes;
    int pe;    /* that the routine was given */
    bool adds; /* to what it reads */
    /* Of a host's e_read, whose `address` is an offset. */
    uint32_t row, col;
    uint64_t buffer, value;
};

struct report_poll {
    uint32_t pe;
    pid_t thread;
    uint64_t anchor, signature; /* see laps.h */
    struct report_read read;
    struct report_trace trace; /* from the user's line on */
};

/*
 * Whether the thread is in a loop that cannot end while memory stays as it is. It fills in the rest
 * of `poll`, and keeps an anchor that is there. The thread runs as it would have, only far more
 * slowly: for some milliseconds, or for a few of its loop's sleeps.
 */
bool report_thread_polls(struct report_poll *poll, const struct report_job *job,
                         struct report_symbols *symbols);

/* poll_reason.c. Prints "polling flag on PE 3 (it is 0)" and the like, or nothing. */
void report_poll_reason(FILE *out, const struct report_poll *poll, const struct report_job *job,
                        struct report_symbols *symbols);

#endif
