/* Reading a stack out of another process. */
#ifndef HOST_TOOLS_REPORT_TRACE_H
#define HOST_TOOLS_REPORT_TRACE_H

#include "host/tools/report/symbols.h"

enum {
    REPORT_TRACE_DEPTH = 256
};

/* Innermost first, an address within the instruction that each frame is at. */
struct report_trace {
    size_t count;
    size_t interrupted; /* the first frame that a signal interrupted, or 0 */
    bool is_cut;        /* there were more */
    bool is_from_call;  /* the library's frames have been dropped */
    uint64_t addresses[REPORT_TRACE_DEPTH];
};

/*
 * Unwinds a thread, which is stopped for the moment that this takes. Returns null, or why it could
 * not. If the thread is in a signal handler that should be left out, `context` is the address of
 * its ucontext_t, and otherwise 0.
 */
const char *report_trace_thread(struct report_trace *trace, struct report_symbols *symbols,
                                pid_t thread, uint64_t context);

/* The same for a thread that the caller has stopped. */
void report_trace_stopped(struct report_trace *trace, struct report_symbols *symbols, pid_t thread);

/* Copies the struct sim_stack that a PE has at `address`. False if it cannot. */
bool report_trace_kept(struct report_trace *trace, pid_t pid, uint64_t address);

/* Drops the innermost frames. */
void report_trace_drop(struct report_trace *trace, size_t frames);

/*
 * Makes it begin at the call of `routine`, which may be null, that returns to `site`. False, and no
 * change, if that is not among its frames.
 */
bool report_trace_from_call(struct report_trace *trace, struct report_symbols *symbols, pid_t pid,
                            uint64_t site, const char *routine);

#endif
