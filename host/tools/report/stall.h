/*
 * A watch for a stall: every thread has only waited or polled for REPORT_STALL_SECONDS, and nothing
 * has changed. That is no proof, as a deadlock is, since a signal or another program may still act.
 */
#ifndef HOST_TOOLS_REPORT_STALL_H
#define HOST_TOOLS_REPORT_STALL_H

#include "host/tools/report/report.h"

enum {
    REPORT_STALL_SECONDS = 5
};

struct report_stall;

struct report_stall *report_stall_new(const struct report_job *job);
void report_stall_free(struct report_stall *stall);

/* Every REPORT_WATCH_MS. True from when the job is found stalled until it moves. */
bool report_stall_tick(struct report_stall *stall);

/* Something outside may have written. */
void report_stall_forget(struct report_stall *stall);

/* Prints the heading and the table. */
void report_stall_print(FILE *out, struct report_stall *stall);

#endif
