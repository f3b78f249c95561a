/*
 * Stopping every thread of a PE at a safe point (see safe_point.h), so that one of them can flush.
 * The first to reach one leads. It sends SIM_QUIT_SIGNAL to the others, which park in its handler.
 */
#ifndef SIM_PE_PARKING_H
#define SIM_PE_PARKING_H

#include <stdbool.h>
#include <ucontext.h>

/* For that signal's handler. False means that the thread is to run on; true, to end the process. */
bool sim_parking_on_signal(const ucontext_t *context);

/* From a safe point, with that handler installed. Never returns if another thread leads. */
void sim_park_and_flush(void);

#endif
