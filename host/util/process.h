/* The state of another process. */
#ifndef HOST_UTIL_PROCESS_H
#define HOST_UTIL_PROCESS_H

#include <stdbool.h>
#include <sys/types.h>

/* A shell's number for what waitpid gave: the exit status, or 128 plus the signal. */
int host_exit_status(int wait_status);

/* Whether a debugger is attached. Tracers that never hold a process, such as strace, are none. */
bool host_process_is_debugged(pid_t pid);

/* Whether a signal has suspended it. */
bool host_process_is_stopped(pid_t pid);

/* Whether it is blocked in a read of its standard input. */
bool host_process_is_reading_input(pid_t pid);

#endif
