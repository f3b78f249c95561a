/* A program that runs by itself has no daemon, so it runs a tool when it has something to report.
 */
#ifndef SIM_PE_SINGLETON_H
#define SIM_PE_SINGLETON_H

#include <stdbool.h>

#include "sim/abi/findings.h"

/* Applies SIM_OPTIONS_VARIABLE, if it is set. Exits if it is wrong. */
void sim_singleton_read_options(void);

/* Prints a report on standard error, with its markup expanded if the tool can be found. */
void sim_singleton_print(const char *text, enum sim_finding finding);

/* Starts, once, a watcher: it ends this process if it is deadlocked, and judges its findings. */
void sim_singleton_watch(void);

/* Makes the watcher look at this core's question. False if there can be none. */
bool sim_singleton_notify(void);

/* The status of the first finding that --keep-going went past, or else `status`. */
int sim_singleton_status(int status);

/* Warns if mpirun, srun or the like has started several such programs, to be one job. */
void sim_singleton_check_launcher(void);

#endif
