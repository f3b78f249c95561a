/*
 * A thread can have only one tracer. The watch for a stall traces a running process now and then,
 * and LeakSanitizer must trace every thread of it at exit. A file lock keeps the two apart: it is
 * on the byte of the segment whose offset is that process's id.
 */
#ifndef SIM_SEGMENT_TRACE_LOCK_H
#define SIM_SEGMENT_TRACE_LOCK_H

#include <stdbool.h>
#include <sys/types.h>

/* For a watch; several may share it. False if the process is exiting, and must be left alone. */
bool sim_trace_lock_try(int segment, pid_t pid);
void sim_trace_lock_release(int segment, pid_t pid);

/*
 * If this process has LeakSanitizer, its exit will wait up to 10 s for the lock, and keep it. Call
 * this once main has begun: a handler that a library's constructor registers runs after the search
 * for leaks.
 */
void sim_trace_lock_take_at_exit(int (*segment)(void));

#endif
