/* Room for the daemon's buffers, and libdw's, however low `ulimit -s` is. */
#ifndef HOST_DAEMON_STACK_H
#define HOST_DAEMON_STACK_H

/* Calls `run` and returns its result. The limit stays as it is, for the programs that it starts. */
int host_run_with_stack(int (*run)(void *argument), void *argument);

#endif
