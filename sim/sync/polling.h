/*
 * A program may wait by calling get or an atomic in a loop. From here that looks like any other
 * repeated read, so a thread yields after a few, but only while its yields have been paying off.
 */
#ifndef SIM_SYNC_POLLING_H
#define SIM_SYNC_POLLING_H

#include "sim/sync/wait.h"

struct sim_polling {
    uint64_t last;       /* what the last read found, and where */
    int32_t patience;    /* it yields when this runs out; each read costs 1 */
    int32_t repeat_cost; /* and one that finds the same as the last costs this too */
};

extern SIM_THREAD_LOCAL struct sim_polling sim_polling;

void sim_polling_lose_patience(void);

/* Counts a read of another PE's memory. If true, sim_polling_lose_patience must follow. */
SIM_INLINE bool sim_polling_count(uintptr_t place, uint64_t value)
{
    if (sim_self.oversubscribed) {
        const uint64_t finding = place ^ (value << 40 | value >> 24);
        sim_polling.patience -= finding == sim_polling.last ? sim_polling.repeat_cost : 0;
        sim_polling.last = finding;
    }
    return __builtin_expect(--sim_polling.patience < 0, 0);
}

SIM_INLINE void sim_polled(uintptr_t place, uint64_t value)
{
    if (sim_polling_count(place, value))
        sim_polling_lose_patience();
}

#endif
