/*
 * Vector clocks. A PE's time advances each time that it makes its clock available to others, so
 * what it does at its present time is ordered before nothing on any other PE.
 */
#ifndef SIM_TOOLS_RACE_CLOCK_H
#define SIM_TOOLS_RACE_CLOCK_H

#include "sim/tools/race/area.h"

/* How this PE last synchronized with another. A report uses it to suggest a fix. */
enum race_channel {
    RACE_BY_COLLECTIVE,
    RACE_BY_SYNC,
    RACE_BY_FLAG,
    RACE_BY_LOCK,
};

/* The last time of each PE that is ordered before this PE's present. */
extern uint64_t *sim_race_clock __attribute__((visibility("hidden")));

void sim_race_clock_start(uint64_t time);
void sim_race_tick(void);

void sim_race_learn(int pe, uint64_t time, enum race_channel channel);
void sim_race_learn_all(const uint64_t *times, enum race_channel channel);
enum race_channel sim_race_channel_of(int pe);

/* Raises `times` to this PE's clock. */
void sim_race_tell(uint64_t *times);

/* Reference-counted snapshots of a clock, shared by a PE's operations until it next acquires. */
race_ref sim_race_snapshot(void);
race_ref sim_race_snapshot_keep(race_ref snapshot);
void sim_race_snapshot_drop(race_ref snapshot);
const uint64_t *sim_race_snapshot_times(race_ref snapshot);

#endif
