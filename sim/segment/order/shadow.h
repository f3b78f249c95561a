/* Recording an actor's access, and finding the earlier ones that race with it. */
#ifndef SIM_SEGMENT_ORDER_SHADOW_H
#define SIM_SEGMENT_ORDER_SHADOW_H

#include "sim/segment/order/clock.h"

enum {
    ORDER_FLAG_BYTES = 8 /* a copy of no more than this may be a flag's, or a poll */
};

struct order_access {
    uint32_t address, bytes; /* global */
    unsigned actor;
    bool stores, is_volatile;
    uint32_t site;
    bool is_constant; /* its site always stores the same value */
};

/* Gets the two, cut down to some bytes that both touch. */
typedef void order_on_race(const struct order_access *first, const struct order_access *second);

/* A volatile load is a poll, which is never a race: it calls sim_order_see instead. */
void sim_order_touch(const struct order_access *access, order_on_race *on_race);

/* The last store to a byte, which has time 0 if there was none. */
union order_stamp sim_order_last_store(uint32_t address, uint32_t *site);

/* This actor has seen the last stores to these bytes, as flags; or only the host's flags. */
void sim_order_see(uint32_t address, size_t bytes, bool only_hosts);

#endif
