/* The state of another process. */
#ifndef HOST_UTIL_PROCESS_H
#define HOST_UTIL_PROCESS_H

#include <signal.h>

#include "sim/util/proc.h"

/* A shell's number for what waitpid gave: the exit status, or 128 plus the signal. */
int host_exit_status(int wait_status);

/* Whether a debugger is attached. Tracers that never hold a process, such as strace, are none. */
bool host_process_is_debugged(pid_t pid);

/* A daemon's child that looks for a stall has this name, and lets go when it gets that signal. */
#define HOST_TRACER_NAME "epimesh-tracer"
#define HOST_TRACER_SIGNAL SIGURG

/* A thread's status, once no such child traces it. */
struct sim_proc_status host_process_untraced(pid_t thread);

/* Whether a signal has suspended it. */
bool host_process_is_stopped(pid_t pid);

/* Whether it is blocked in a read of its standard input. */
bool host_process_is_reading_input(pid_t pid);

#endif
