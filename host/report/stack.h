/* The stack of a thread of another process, which is stopped for the moment that it takes. */
#ifndef REPORT_STACK_H
#define REPORT_STACK_H

#include "host/report/symbols.h"

enum report_stack_start {
    REPORT_FROM_TOP,
    REPORT_FROM_SIGNAL, /* leave out the handler that the thread is in */
};

/* Prints one indented line a frame, or one that says why it cannot. */
void report_stack(FILE *out, struct report_symbols *symbols, pid_t thread,
                  enum report_stack_start start);

#endif
