/* Flushing the buffers of C's streams, C++'s and Fortran's units. */
#ifndef SIM_PE_STREAMS_H
#define SIM_PE_STREAMS_H

#include <stdbool.h>
#include <stdint.h>

#define SIM_IF_LINKED __attribute__((weak, visibility("default")))

/* Null unless the program has that language's library. */
extern void *sim_cxx_flush(void *stream) __asm__("_ZNSo5flushEv") SIM_IF_LINKED;
extern void sim_fortran_flush(const int32_t *unit) __asm__("_gfortran_flush_i4") SIM_IF_LINKED;

/* Null unless oshc++ linked the program; see filebufs.c. */
void epimesh_flush_filebufs(void) SIM_IF_LINKED;

/* Flushes what is safe to flush while other threads run. Not for a signal handler. */
void sim_flush_streams(void);

/* Runs a step, but breaks it off if it waits for a lock. */
typedef void sim_attempt(void (*step)(void *argument), void *argument);

/* Flushes for the last time. `alone` says that no other thread can run. */
void sim_flush_last(bool alone, sim_attempt *attempt);

#endif
