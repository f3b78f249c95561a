/* Flushing the buffers of C's streams, C++'s and Fortran's units. */
#ifndef SIM_PE_STREAMS_H
#define SIM_PE_STREAMS_H

#include <stdbool.h>

#include "sim/util/safe_point.h"

/* Null unless oshc++ linked the program; see filebufs.c. */
void epimesh_flush_filebufs(void) SIM_IF_LINKED;

/* Flushes what is safe to flush while other threads run. Not for a signal handler. */
void sim_flush_streams(void);

/* Runs a step, but breaks it off if it waits for a lock. */
typedef void sim_attempt(void (*step)(void *argument), void *argument);

/* Flushes for the last time. `alone` says that no other thread can run. */
void sim_flush_last(bool alone, sim_attempt *attempt);

#endif
