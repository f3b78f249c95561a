/* The detector in a PE. tool.c drives it on the wide map, and sim/chip/race on the exact one. */
#ifndef SIM_TOOLS_RACE_RACE_H
#define SIM_TOOLS_RACE_RACE_H

#include "sim/abi/event.h"
#include "sim/tools/race/area.h"

/* Fills in the link. */
void sim_race_start(struct race_link *link, const struct race_plan *plan);
void sim_race_stop(void);

void sim_race_begin(const struct sim_event *event);
void sim_race_end(const struct sim_event *event);

/* What precedes any PE's release precedes what follows a later acquire. */
void sim_race_release_to_job(void);
void sim_race_acquire_from_job(void);

/* How much of that PE's main thread this one follows; for itself, its present time. */
uint64_t sim_race_time_of(int pe);

_Noreturn void sim_race_refuse_mixed_job(int plain_pe);

#endif
