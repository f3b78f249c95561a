/* The stacks of the threads that are in no wait. */
#ifndef HOST_TOOLS_REPORT_RUNNING_H
#define HOST_TOOLS_REPORT_RUNNING_H

#include "host/tools/report/reason.h"
#include "sim/util/pe_list.h"

/* PEs with the same stack share it. In a large job it looks at only so many as it has time for. */
void report_running(FILE *out, const struct report_snapshot *snapshot,
                    const struct sim_pes *running);

#endif
