#include "sim/tools/race/clock.h"

#include "sim/pe/report.h"
#include "sim/pe/self.h"
#include "sim/tools/race/link.h"
#include "sim/util/atomic.h"

#pragma weak epimesh_race_1

struct snapshot {
    uint32_t users, owner;
    race_ref next_spare;
    uint64_t times[]; /* the owner's own may be old: an operation has it */
};

uint64_t *sim_race_clock;

static uint8_t *channels;
static race_ref current, spare;
static bool current_is_stale;

void sim_race_clock_start(uint64_t time)
{
    sim_race_clock = sim_race_private((size_t)sim_self.pes, sizeof *sim_race_clock);
    channels = sim_race_private((size_t)sim_self.pes, sizeof *channels);
    sim_race_clock[sim_self.pe] = time;
    sim_race_tick();
}

void sim_race_tick(void)
{
    epimesh_race_1.time = ++sim_race_clock[sim_self.pe];
    if (epimesh_race_1.time >> RACE_TIME_BITS)
        sim_fail(SIM_EXIT_FAILURE, "PE %d has made more than 2^%d calls, which --race cannot count",
                 sim_self.pe, RACE_TIME_BITS);
}

void sim_race_learn(int pe, uint64_t time, enum race_channel channel)
{
    if (time <= sim_race_clock[pe])
        return;
    sim_race_clock[pe] = time;
    channels[pe] = (uint8_t)channel;
    current_is_stale = true;
}

void sim_race_learn_all(const uint64_t *times, enum race_channel channel)
{
    for (int pe = 0; pe < sim_self.pes; pe++)
        sim_race_learn(pe, times[pe], channel);
}

enum race_channel sim_race_channel_of(int pe)
{
    return (enum race_channel)channels[pe];
}

void sim_race_tell(uint64_t *times)
{
    for (int pe = 0; pe < sim_self.pes; pe++)
        if (times[pe] < sim_race_clock[pe])
            times[pe] = sim_race_clock[pe];
}

race_ref sim_race_snapshot(void)
{
    if (current && !current_is_stale)
        return sim_race_snapshot_keep(current);
    sim_race_snapshot_drop(current);
    if (!spare)
        spare = __atomic_exchange_n(&race_pe(sim_self.pe)->spare_clocks, 0, __ATOMIC_ACQUIRE);
    const size_t bytes = (size_t)sim_self.pes * sizeof(uint64_t);
    current = spare ? spare : sim_race_reserve(sizeof(struct snapshot) + bytes);
    struct snapshot *const snapshot = race_at(current);
    spare = snapshot->next_spare;
    snapshot->users = 2;
    snapshot->owner = (uint32_t)sim_self.pe;
    memcpy(snapshot->times, sim_race_clock, bytes);
    current_is_stale = false;
    return current;
}

race_ref sim_race_snapshot_keep(race_ref snapshot)
{
    if (snapshot)
        sim_add(&((struct snapshot *)race_at(snapshot))->users, 1);
    return snapshot;
}

/* Returns it to its owner's free list; otherwise a PE that only sends would keep allocating. */
void sim_race_snapshot_drop(race_ref snapshot)
{
    struct snapshot *const dropped = race_at(snapshot);
    if (!snapshot || sim_add(&dropped->users, UINT32_MAX) != 1)
        return;
    race_ref *const first = &race_pe((int)dropped->owner)->spare_clocks;
    do
        dropped->next_spare = sim_load(first);
    while (!sim_replace(first, dropped->next_spare, snapshot));
}

const uint64_t *sim_race_snapshot_times(race_ref snapshot)
{
    return ((const struct snapshot *)race_at(snapshot))->times;
}
