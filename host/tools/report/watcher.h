/* What a daemon would do for a program that runs by itself: judge its findings, and find deadlock.
 */
#ifndef HOST_TOOLS_REPORT_WATCHER_H
#define HOST_TOOLS_REPORT_WATCHER_H

#include <sys/types.h>

#include "sim/segment/segment.h"

/* Reads the options, and leaves a process to watch `program`, which is on the core in `slot`. */
void report_start_watcher(const struct sim_segment *segment, uint32_t slot, pid_t program);

#endif
