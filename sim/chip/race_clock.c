#include "sim/chip/race_clock.h"

#include "sim/chip/exact.h"
#include "sim/util/atomic.h"

struct race_core *sim_race_cores;

static race_clock known;

static struct race_core *own(void)
{
    return &sim_race_cores[sim_race_core_of(sim_self.slot)];
}

static struct sim_order *order_of(uint32_t slot)
{
    return (struct sim_order *)sim_chip_address(slot, SIM_ORDER_AT);
}

void sim_race_clock_forget(void)
{
    const struct sim_header *const header = sim_self.segment.header;
    for (uint32_t core = 0; core < header->rows * header->cols; core++) {
        struct sim_order *const order =
            order_of(sim_slot_at(header, core / header->cols, core % header->cols));
        sim_time_raise(&order->ordered_until, sim_order_tick(order));
    }
}

void sim_race_clock_start(void)
{
    struct sim_order *const order = order_of(sim_self.slot);
    sim_time_raise(&order->ordered_until, own()->last_time);
    sim_time_raise(&order->time, own()->last_time + 1);
}

uint32_t sim_race_clock_version(void)
{
    return own()->version;
}

union race_stamp sim_race_stamp(bool stores)
{
    struct sim_order *const order = order_of(sim_self.slot);
    const uint64_t time = stores ? sim_order_tick(order) : sim_time_load(&order->time) + 1;
    own()->last_time = time;
    const union race_stamp stamp = {.time = time,
                                    .core = sim_race_core_of(sim_self.slot),
                                    .version = own()->version % RACE_CLOCK_VERSIONS};
    if (stamp.time != time)
        sim_fail(SIM_EXIT_FAILURE, "--race cannot count any more stores: run a smaller problem");
    return stamp;
}

bool sim_race_is_ordered(union race_stamp stamp)
{
    if (stamp.core == sim_race_core_of(sim_self.slot) || stamp.time <= known[stamp.core])
        return true;
    const struct sim_order *const order = order_of(sim_race_slot_of(stamp.core));
    const bool is_wiped = sim_time_load(&order->time) == 0;
    return is_wiped || stamp.time <= sim_time_load(&order->ordered_until);
}

static void join(const race_clock other)
{
    const uint32_t version = own()->version + 1;
    for (size_t core = 0; core < SIM_CHIP_MOST_CORES; core++) {
        sim_time_raise(&known[core], sim_time_load(&other[core]));
        sim_time_raise(&own()->versions[version % RACE_CLOCK_VERSIONS][core], known[core]);
    }
    sim_store(&own()->version, version);
}

void sim_race_acquire(union race_stamp stamp)
{
    if (sim_race_is_ordered(stamp))
        return;
    known[stamp.core] = stamp.time;
    join(sim_race_cores[stamp.core].versions[stamp.version]);
}

void sim_race_acquire_core(unsigned core)
{
    const uint64_t time = sim_order_tick(order_of(sim_race_slot_of(core)));
    sim_race_acquire((union race_stamp){.time = time,
                                        .core = core,
                                        .version = sim_load(&sim_race_cores[core].version) %
                                                   RACE_CLOCK_VERSIONS});
}

void sim_race_release_to(unsigned core)
{
    struct race_core *const target = &sim_race_cores[core];
    const union race_stamp now = sim_race_stamp(true);
    for (size_t other = 0; other < SIM_CHIP_MOST_CORES; other++)
        sim_time_raise(&target->signalled[other], other == now.core ? now.time : known[other]);
    sim_store(&target->has_signals, 1);
}

void sim_race_acquire_signals(void)
{
    if (sim_load(&own()->has_signals) && sim_replace(&own()->has_signals, 1, 0))
        join(own()->signalled);
}
