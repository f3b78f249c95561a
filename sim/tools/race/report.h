/* Describing a race, and what would cure it. */
#ifndef SIM_TOOLS_RACE_REPORT_H
#define SIM_TOOLS_RACE_REPORT_H

#include "sim/tools/race/record.h"

/* One of the two accesses. */
struct race_party {
    int pe;
    race_thread_id thread;
    race_kind kind;
    race_site site;
    const struct race_operation *operation; /* null for a load or store of one's own memory */
};

static inline struct race_party race_party_of(race_kind kind, race_ref operation)
{
    const struct race_operation *const own = race_operation(operation);
    return (struct race_party){race_owner_of(own->origin).pe, own->origin, kind, own->site, own};
}

static inline struct race_party race_party_of_stamp(int pe, uint64_t stamp, bool writes)
{
    return (struct race_party){pe, sim_race_epoch_of(pe, stamp).thread,
                               writes ? RACE_WRITES : RACE_READS,
                               (race_site)(stamp >> RACE_EPOCH_BITS), NULL};
}

/* This thread, making that access. */
struct race_party sim_race_party(const struct race_access *access);

/*
 * Ends the job, unless the user goes on past it. The second is this PE's; `owner` is -1 for its
 * private memory.
 */
void sim_race_report(int owner, struct race_bytes bytes, struct race_party first,
                     struct race_party second);

#endif
