/* The stacks at the end of a report. PEs with the same stack share it. */
#ifndef HOST_TOOLS_REPORT_STACKS_H
#define HOST_TOOLS_REPORT_STACKS_H

#include <time.h>

#include "host/tools/report/trace.h"
#include "sim/abi/limits.h"
#include "sim/util/pe_list.h"

enum {
    REPORT_MOST_STACKS = 12
};

/* Zeroed but for `symbols`, it is empty. */
struct report_stacks {
    struct report_symbols *symbols;
    size_t count;
    struct report_shared_stack {
        uint64_t hash; /* of its instructions */
        char *text;
        char origin[SIM_NAME_BYTES]; /* "allocation", or empty for a stack of `pes` */
        struct sim_pes pes;
    } list[REPORT_MOST_STACKS];
    struct sim_pes unshown;
    time_t deadline;
};

/* For a line that the report has named already: the stack is left out if that is all there is. */
void report_stacks_add_call(struct report_stacks *stacks, pid_t pid,
                            const struct report_trace *trace, uint32_t pe);
void report_stacks_add_origin(struct report_stacks *stacks, pid_t pid,
                              const struct report_trace *trace, const char *origin);

/* Unwinds a thread. False if there is no time for that, or it fails; the stacks then say so. */
bool report_stacks_trace(struct report_stacks *stacks, pid_t thread, uint32_t pe,
                         struct report_trace *trace);

/* Adds the stack of the call that a thread is in, if that is truly a thread of `pid`. */
void report_stacks_trace_call(struct report_stacks *stacks, pid_t pid, pid_t thread, uint32_t pe,
                              uint64_t site, const char *routine);

/* For a thread that runs. */
void report_stacks_add_thread(struct report_stacks *stacks, pid_t thread,
                              const struct report_trace *trace, uint32_t pe);

/* Prints them, and frees them. */
void report_stacks_finish(FILE *out, struct report_stacks *stacks);

#endif
