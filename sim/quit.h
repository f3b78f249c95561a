/* Ending a core early without losing what it has printed. */
#ifndef SIM_QUIT_H
#define SIM_QUIT_H

#include "sim/segment.h"

/* Makes SIM_QUIT_SIGNAL flush and exit. */
void sim_quit_install(void);

/* Flushes C's streams, and those of C++ and Fortran if they are there. */
void sim_quit_flush(void);

/* Asks the daemon to end the job. Only the workgroup's first verdict counts. */
void sim_quit_verdict(enum sim_verdict verdict, int status);

/* shmem_global_exit. */
_Noreturn void sim_quit_job(int status);

#endif
