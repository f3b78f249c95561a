/*
 * What each kind of call accesses and orders. A call releases its clock when it begins, before any
 * byte moves, and acquires other PEs' clocks when it ends.
 */
#ifndef SIM_TOOLS_RACE_EVENTS_H
#define SIM_TOOLS_RACE_EVENTS_H

#include "sim/pe/call.h"
#include "sim/tools/race/site.h"

static inline race_site race_site_of_this_call(void)
{
    return sim_race_site_of_library_call(sim_call_site(), sim_call_routine());
}

/* Everything that is not collective. */
void sim_race_transfer_begins(const struct sim_event *event);
void sim_race_transfer_ends(const struct sim_event *event);

void sim_race_collective_begins(const struct sim_event *event);
void sim_race_collective_ends(const struct sim_event *event);

/* The last finalize, or leaving main without one: completes every context, and tells the job. */
void sim_race_publish_final_clock(void);

/* Through one clock for all PEs. */
void sim_race_tell_job(void);
void sim_race_learn_from_job(void);

#endif
