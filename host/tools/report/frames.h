/* A stack in words. */
#ifndef HOST_TOOLS_REPORT_FRAMES_H
#define HOST_TOOLS_REPORT_FRAMES_H

#include "host/tools/report/trace.h"

/*
 * Prints one indented line a frame, as far as `main`, and notes the stack as a place of the report.
 * Returns how many lines.
 */
size_t report_frames_print(FILE *out, struct report_symbols *symbols, pid_t pid,
                           const struct report_trace *trace, bool is_origin);

/* The symbol of the function that holds an instruction, or null. */
const char *report_function_at(struct report_symbols *symbols, pid_t pid, uint64_t address);

/* Whether the instruction at `address` is in `main`, or inlined into it. */
bool report_frame_is_outermost(struct report_symbols *symbols, pid_t pid, uint64_t address);

/* Whether the instruction is in a shared library. */
bool report_frame_is_in_library(struct report_symbols *symbols, pid_t pid, uint64_t address);

/* The innermost frame that is not in one of the system's libraries, or trace->count. */
size_t report_first_own_frame(struct report_symbols *symbols, pid_t pid,
                              const struct report_trace *trace);

/* Whether the thread is in an OpenMP runtime, and in none of the program's code. */
bool report_is_idle_worker(struct report_symbols *symbols, pid_t pid,
                           const struct report_trace *trace);

#endif
