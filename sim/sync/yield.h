/*
 * The part of a wait before sleeping. Yielding is the cheapest way to let other cores run, unless
 * the wait needs many rounds of them, or a yield gives a whole time slice to some busy process.
 * So each thread keeps track of whether it has been paying off.
 */
#ifndef SIM_SYNC_YIELD_H
#define SIM_SYNC_YIELD_H

#include "sim/sync/wait.h"

/* Spins and yields for as long as that seems wise. Returns whether the wait is over. */
bool sim_yield_until_ready(const struct sim_wait *wait);

/* Whether a barrier may yield once untimed. Reading the clock after a switch misses the cache. */
bool sim_yield_is_likely_quick(void);

/* Spins for longer than a store usually stays in another CPU's store buffer. */
void sim_let_stores_land(void);

#endif
