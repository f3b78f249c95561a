/*
 * Vector clocks, with a time for each thread of the job. A thread's time advances each time that it
 * makes its clock available to others, so what it does at its present time is ordered before
 * nothing in any other thread.
 */
#ifndef SIM_TOOLS_RACE_CLOCK_H
#define SIM_TOOLS_RACE_CLOCK_H

#include "sim/tools/race/thread.h"

/* How this thread last synchronized with another. A report uses it to suggest a fix. */
enum race_channel {
    RACE_BY_COLLECTIVE,
    RACE_BY_SYNC,
    RACE_BY_FLAG,
    RACE_BY_LOCK,
    RACE_BY_THREAD,
};

static inline uint64_t race_now(void)
{
    return sim_race_clock[sim_race_self->id];
}

void sim_race_tick(void);

void sim_race_learn(race_thread_id thread, uint64_t time, enum race_channel channel);
enum race_channel sim_race_channel_of(race_thread_id thread);

/* These are for clocks in the pool, of which 0 knows nothing. */
void sim_race_learn_all(race_ref clock, enum race_channel channel);

/* Raises it to this thread's clock. It may move, and a lock must guard it. */
void sim_race_tell(race_ref *clock);

/* Reference-counted snapshots, shared by a thread's operations until it next acquires. */
race_ref sim_race_snapshot(void);
race_ref sim_race_snapshot_keep(race_ref snapshot);
void sim_race_snapshot_drop(race_ref snapshot);

#endif
