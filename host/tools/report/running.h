/* The stacks that follow the table of a job's PEs. */
#ifndef HOST_TOOLS_REPORT_RUNNING_H
#define HOST_TOOLS_REPORT_RUNNING_H

#include "host/tools/report/reason.h"
#include "sim/util/pe_list.h"

/*
 * Of the waits, and of the other threads of the PEs in `running`. In a large job it looks at only
 * so many as it has time for.
 */
void report_running(FILE *out, const struct report_snapshot *snapshot,
                    const struct sim_pes *running);

#endif
