#include "sim/segment/order/clock.h"

#include "sim/util/atomic.h"

order_clock sim_order_known;

static struct order_actor *own(void)
{
    return order_actor(sim_order.actor);
}

static void raise_to(sim_u64 *time, uint64_t at_least)
{
    uint64_t old = order_load(time);
    while (old < at_least && !__atomic_compare_exchange_n(time, &old, at_least, false,
                                                          __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
        continue;
}

/* Returns a time that no access of the actor has passed, and that the next one will. */
static uint64_t tick(unsigned actor)
{
    return __atomic_add_fetch(&order_actor(actor)->time, 1, __ATOMIC_SEQ_CST);
}

static union order_stamp stamp_of(unsigned actor, uint64_t time)
{
    return (union order_stamp){.time = time,
                               .actor = actor,
                               .version =
                                   sim_load(&order_actor(actor)->version) % ORDER_CLOCK_VERSIONS};
}

uint32_t sim_order_version(void)
{
    return own()->version;
}

/* 39 bits of time last for a day of nothing but stores. */
union order_stamp sim_order_stamp(bool stores)
{
    return stamp_of(sim_order.actor, stores ? tick(sim_order.actor) : order_load(&own()->time) + 1);
}

const sim_u64 *sim_order_clock_of(union order_stamp stamp)
{
    return order_actor(stamp.actor)->versions[stamp.version];
}

static void join(const order_clock other)
{
    const uint32_t version = own()->version + 1;
    for (size_t actor = 0; actor < ORDER_ACTORS; actor++) {
        raise_to(&sim_order_known[actor], order_load(&other[actor]));
        raise_to(&own()->versions[version % ORDER_CLOCK_VERSIONS][actor], sim_order_known[actor]);
    }
    sim_store(&own()->version, version);
}

void sim_order_acquire(union order_stamp stamp)
{
    if (sim_order_follows(stamp))
        return;
    raise_to(&sim_order_known[stamp.actor % ORDER_ACTORS], stamp.time);
    raise_to(&sim_order_known[order_owner_of(stamp.actor)], stamp.time);
    join(sim_order_clock_of(stamp));
}

void sim_order_acquire_actor(unsigned actor)
{
    const uint64_t now = tick(actor);
    for (unsigned channel = 0; actor != ORDER_HOST && channel < SIM_DMA_CHANNELS; channel++)
        raise_to(&sim_order_known[order_channel_of(actor, channel)], now);
    sim_order_acquire(stamp_of(actor, now));
}

void sim_order_acquire_all(void)
{
    for (unsigned actor = 0; actor < ORDER_ACTORS; actor++)
        raise_to(&sim_order_known[actor], actor < ORDER_FIRST_CHANNEL
                                              ? tick(actor)
                                              : sim_order_known[order_owner_of(actor)]);
    join(sim_order_known);
}

void sim_order_release_to(unsigned actor)
{
    struct order_actor *const target = order_actor(actor);
    const uint64_t now = tick(sim_order.actor);
    for (size_t other = 0; other < ORDER_ACTORS; other++)
        raise_to(&target->signalled[other],
                 other == sim_order.actor ? now : sim_order_known[other]);
    sim_store(&target->has_signals, 1);
}

bool sim_order_acquire_signals(void)
{
    if (!sim_load(&own()->has_signals) || !sim_replace(&own()->has_signals, 1, 0))
        return false;
    join(own()->signalled);
    return true;
}
