/* The stack of a thread of another process, which is stopped for the moment that it takes. */
#ifndef HOST_TOOLS_REPORT_STACK_H
#define HOST_TOOLS_REPORT_STACK_H

#include "host/tools/report/symbols.h"

/*
 * Prints one indented line a frame, or one that says why it cannot. If the thread is in a signal
 * handler that should be left out, `context` is the address of its ucontext_t, and otherwise 0.
 */
void report_stack(FILE *out, struct report_symbols *symbols, pid_t thread, uint64_t context);

#endif
