/* The stacks of the threads that are in no wait. */
#ifndef REPORT_RUNNING_H
#define REPORT_RUNNING_H

#include "host/report/pe_list.h"
#include "host/report/reason.h"

/* PEs with the same stack share it. In a large job it looks at only so many as it has time for. */
void report_running(FILE *out, const struct report_scene *scene, const struct report_pes *running);

#endif
