/* The actors' vector clocks. These functions act for this process, and take no lock. */
#ifndef SIM_SEGMENT_ORDER_CLOCK_H
#define SIM_SEGMENT_ORDER_CLOCK_H

#include "sim/segment/order/area.h"

extern order_clock sim_order_known __attribute__((visibility("hidden")));

static inline uint64_t order_load(const sim_u64 *word)
{
    return __atomic_load_n(word, __ATOMIC_ACQUIRE);
}

static inline struct order_actor *order_actor(unsigned actor)
{
    return &sim_order.tables->actors[order_owner_of(actor)];
}

/* For the next access. Any store may be a flag, so each has a time of its own. */
union order_stamp sim_order_stamp(bool stores);

/* Whether that access comes before the next. */
static inline bool sim_order_follows(union order_stamp stamp)
{
    return stamp.actor == sim_order.actor ||
           stamp.time <= order_load(&sim_order_known[stamp.actor % ORDER_ACTORS]);
}

/* Makes it so, and so for all that came before that access. */
void sim_order_acquire(union order_stamp stamp);

void sim_order_acquire_actor(unsigned actor); /* all that it and its channels have done so far */
void sim_order_acquire_all(void);

/* For an interrupt. The second returns whether there were any. */
void sim_order_release_to(unsigned actor);
bool sim_order_acquire_signals(void);

/* Goes up whenever this actor learns of another's progress. */
uint32_t sim_order_version(void);

/* What its actor knew at that access, or a later clock. */
const sim_u64 *sim_order_clock_of(union order_stamp stamp);

#endif
