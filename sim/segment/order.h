/*
 * Each core's time for --race on the exact map, and how a host orders its cores: whatever any core
 * did before the host's last read or sleep comes before whatever follows the host's next write.
 */
#ifndef SIM_SEGMENT_ORDER_H
#define SIM_SEGMENT_ORDER_H

#include "sim/segment/chip.h"

/* In each window, after struct sim_progress. */
struct sim_order {
    sim_u64 time; /* 0 unless the core's program was built with --race */
    sim_u64 host_read_at;
    sim_u64 ordered_until; /* its accesses until then come before every core's next */
};

enum {
    SIM_ORDER_AT = SIM_PROGRESS_AT + 0x100
};

static inline uint64_t sim_time_load(const sim_u64 *time)
{
    return __atomic_load_n(time, __ATOMIC_ACQUIRE);
}

static inline void sim_time_raise(sim_u64 *time, uint64_t at_least)
{
    uint64_t old = sim_time_load(time);
    while (old < at_least && !__atomic_compare_exchange_n(time, &old, at_least, false,
                                                          __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
        continue;
}

/* Returns a time that no access of the core has passed, and that the next one will. */
static inline uint64_t sim_order_tick(struct sim_order *order)
{
    return sim_time_load(&order->time) ? __atomic_add_fetch(&order->time, 1, __ATOMIC_SEQ_CST) : 0;
}

#endif
