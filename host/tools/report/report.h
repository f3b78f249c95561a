/* What the daemon says about a job. Its cores' processes must still be alive, to be looked into. */
#ifndef HOST_TOOLS_REPORT_REPORT_H
#define HOST_TOOLS_REPORT_REPORT_H

#include <stdio.h>
#include <sys/types.h>

#include "sim/segment/segment.h"

enum {
    REPORT_EXITED = -1,
    REPORT_HOST = SIM_MAX_PES, /* in place of a PE's number */
};

struct report_job {
    const struct sim_segment *segment;
    struct sim_workgroup group;
    /*
     * The process that is attached to a core, 0 if none is, or REPORT_EXITED. The pid in the
     * segment is only a claim, so this asks `owner`, who knows.
     */
    pid_t (*process_at)(const void *owner, uint32_t slot);
    const void *owner;
    pid_t host; /* the program that drives its cores, or 0 */
};

/* tool.c, in the daemon. */
struct host_job;
struct report_job host_report_view(const struct host_job *job);

/*
 * Prints a core's report, with the markup that sim/pe/report.h describes replaced by names. It
 * traces only threads of the process `author`. But if the PEs of a job have come to different
 * collectives, `members` is that job, and the report gets their stacks and last collectives too.
 */
void report_expand(FILE *out, const char *text, pid_t author, const struct report_job *members);

/* A job that is known not to move, and those of its threads that poll. */
struct report_standstill {
    const struct report_poll *polls;
    size_t poll_count;
};

/*
 * Prints the table of who waits where and for what, the stacks and the last collectives.
 * `standstill` is null if the job may be running.
 */
void report_waits(FILE *out, const struct report_job *job,
                  const struct report_standstill *standstill);

/* A watch for deadlock. Tick it every REPORT_WATCH_MS; true means that no PE can ever go on. */
enum {
    REPORT_WATCH_MS = 100
};
struct report_watch;
struct report_watch *report_watch_new(const struct report_job *job); /* to be freed */
bool report_watch_tick(struct report_watch *watch);
void report_watch_forget(struct report_watch *watch); /* something outside may have written */

/* Prints the heading and the table. */
void report_deadlock(FILE *out, const struct report_job *job);

#endif
