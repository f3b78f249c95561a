/* The table of a job's PEs, with their stacks and their last collectives. */
#ifndef HOST_TOOLS_REPORT_WAITS_H
#define HOST_TOOLS_REPORT_WAITS_H

#include "host/tools/report/poll.h"

/* A job that is known not to move, and those of its threads that poll. */
struct report_standstill {
    const struct report_poll *polls;
    size_t poll_count;
};

/* `standstill` is null if the job may be running. */
void report_table_of_job(FILE *out, const struct report_job *job,
                         const struct report_standstill *standstill);

#endif
