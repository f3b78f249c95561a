/* Ending a PE early, without losing what it has written, or writing any of it twice. */
#ifndef SIM_PE_EXIT_H
#define SIM_PE_EXIT_H

#include "sim/pe/streams.h"
#include "sim/segment/segment.h"

/* Makes SIM_QUIT_SIGNAL flush and exit. */
void sim_exit_install_handler(void);

/* Stops the other threads for good, and flushes every stream. The caller then ends the process. */
void sim_flush_all(void);

/* Acts on SIM_QUIT_SIGNAL if it is pending, for a program that blocks it. From a safe point. */
void sim_exit_if_asked(void);

/* Flushes what it can, and exits without running the program's handlers. */
_Noreturn void sim_exit_now(int status);

/* While another thread is in shmem_global_exit, leaves it to end the process, and never returns. */
void sim_await_global_exit(void);

/* Asks the daemon to end the job. Only the workgroup's first request counts. */
void sim_request_abort(enum sim_abort_reason abort_reason, int status);

/* shmem_global_exit. */
_Noreturn void sim_global_exit(int status);

#endif
