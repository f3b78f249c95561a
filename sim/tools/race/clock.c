#include "sim/tools/race/clock.h"

#include "sim/pe/self.h"
#include "sim/util/atomic.h"
#include "sim/util/size.h"

struct clock {
    uint32_t users, owner; /* of a snapshot */
    race_ref next_spare;
    uint32_t width;
    uint64_t times[]; /* in a snapshot its thread's own may be old: an operation has it */
};

static race_ref spare;

static struct clock *clock_at(race_ref clock)
{
    return race_at(clock);
}

void sim_race_tick(void)
{
    sim_race_clock[sim_race_self->id]++;
    sim_race_thread_publish_epoch();
}

void sim_race_learn(race_thread_id thread, uint64_t time, enum race_channel channel)
{
    if (time <= sim_race_clock[thread])
        return;
    sim_race_clock[thread] = time;
    sim_race_self->channels[thread] = (uint8_t)channel;
    sim_race_self->snapshot_is_stale = true;
}

void sim_race_learn_all(race_ref clock, enum race_channel channel)
{
    const struct clock *const other = clock_at(clock);
    for (uint32_t thread = 0; clock && thread < other->width; thread++)
        sim_race_learn((race_thread_id)thread, other->times[thread], channel);
}

enum race_channel sim_race_channel_of(race_thread_id thread)
{
    return (enum race_channel)sim_race_self->channels[thread];
}

/* A narrow clock is not used again, so widths double. */
static uint32_t width_needed(void)
{
    uint32_t width = (uint32_t)sim_self.pes;
    while (width < sim_race_thread_count())
        width *= 2;
    return (uint32_t)size_min(width, sim_race_most_threads());
}

static race_ref new_clock(uint32_t width)
{
    const race_ref clock = sim_race_reserve(sizeof(struct clock) + width * sizeof(uint64_t));
    clock_at(clock)->width = width;
    return clock;
}

void sim_race_tell(race_ref *clock)
{
    const uint32_t width = width_needed();
    if (!*clock || clock_at(*clock)->width < width) {
        const race_ref wider = new_clock(width);
        if (*clock)
            memcpy(clock_at(wider)->times, clock_at(*clock)->times,
                   clock_at(*clock)->width * sizeof(uint64_t));
        sim_store(clock, wider);
    }
    uint64_t *const times = clock_at(*clock)->times;
    for (uint32_t thread = 0; thread < width; thread++)
        if (times[thread] < sim_race_clock[thread])
            times[thread] = sim_race_clock[thread];
}

race_ref sim_race_snapshot(void)
{
    struct race_thread *const self = sim_race_self;
    if (self->snapshot && !self->snapshot_is_stale)
        return sim_race_snapshot_keep(self->snapshot);
    sim_race_snapshot_drop(self->snapshot);
    if (!spare)
        spare = __atomic_exchange_n(&race_pe(sim_self.pe)->spare_clocks, 0, __ATOMIC_ACQUIRE);
    const uint32_t width = width_needed();
    while (spare && clock_at(spare)->width < width)
        spare = clock_at(spare)->next_spare;
    self->snapshot = spare ? spare : new_clock(width);
    struct clock *const snapshot = clock_at(self->snapshot);
    spare = snapshot->next_spare;
    snapshot->users = 2;
    snapshot->owner = (uint32_t)sim_self.pe;
    memcpy(snapshot->times, sim_race_clock, width * sizeof(uint64_t));
    self->snapshot_is_stale = false;
    return self->snapshot;
}

race_ref sim_race_snapshot_keep(race_ref snapshot)
{
    if (snapshot)
        sim_add(&clock_at(snapshot)->users, 1);
    return snapshot;
}

/* Returns it to its owner's free list; otherwise a PE that only sends would keep allocating. */
void sim_race_snapshot_drop(race_ref snapshot)
{
    struct clock *const dropped = clock_at(snapshot);
    if (!snapshot || sim_add(&dropped->users, UINT32_MAX) != 1)
        return;
    race_ref *const first = &race_pe((int)dropped->owner)->spare_clocks;
    do
        dropped->next_spare = sim_load(first);
    while (!sim_replace(first, dropped->next_spare, snapshot));
}
