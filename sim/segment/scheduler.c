#include "sim/segment/scheduler.h"

#include "sim/segment/eventcount.h"
#include "sim/segment/grid.h"

enum {
    HIGH = 1 << 30, /* drawn priorities lie above this, and those that PCT lowers below */
    BUSY_STEPS = 1 << 12
};

/* SplitMix64. */
uint32_t sim_scheduler_draw(struct sim_scheduler *scheduler, uint64_t bound)
{
    uint64_t mixed = scheduler->random += UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ (mixed >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ (mixed >> 27)) * UINT64_C(0x94d049bb133111eb);
    return (uint32_t)((mixed ^ (mixed >> 31)) % bound);
}

static void draw_priority(struct sim_scheduler *scheduler, uint32_t pe)
{
    scheduler->slots[pe].priority = HIGH + sim_scheduler_draw(scheduler, HIGH);
}

void sim_scheduler_start(struct sim_scheduler *scheduler, const struct sim_segment *segment,
                         const struct sim_workgroup *group, uint64_t seed)
{
    static const uint32_t early_delivery[] = {0, 0, 16, 2};
    scheduler->workgroup = *group;
    scheduler->random = seed;
    scheduler->strategy = sim_scheduler_draw(scheduler, SIM_STRATEGIES);
    scheduler->depth = 1 + sim_scheduler_draw(scheduler, 3);
    scheduler->slice = 128U << sim_scheduler_draw(scheduler, 4);
    scheduler->early_delivery = early_delivery[sim_scheduler_draw(
        scheduler, sizeof early_delivery / sizeof *early_delivery)];
    scheduler->horizon = (uint64_t)group->pes << (2 + sim_scheduler_draw(scheduler, 4));
    scheduler->next_change = 1 + sim_scheduler_draw(scheduler, scheduler->horizon);
    for (uint32_t pe = 0; pe < group->pes; pe++)
        draw_priority(scheduler, pe);
    scheduler->holder = sim_scheduler_choose(scheduler, segment, group);
}

/* PCT needs the run's length, which is not known, so the horizon doubles as the run goes on. */
static void change_priority(struct sim_scheduler *scheduler, uint32_t pe)
{
    scheduler->slots[pe].priority = sim_scheduler_draw(scheduler, HIGH);
    if (++scheduler->changes % scheduler->depth == 0 && scheduler->horizon < UINT32_MAX / 2)
        scheduler->horizon *= 2;
    scheduler->next_change =
        scheduler->steps + 1 + sim_scheduler_draw(scheduler, scheduler->horizon);
}

uint64_t sim_scheduler_switch_interval(const struct sim_scheduler *scheduler)
{
    return 1 + scheduler->steps / BUSY_STEPS;
}

void sim_scheduler_step(struct sim_scheduler *scheduler, uint32_t pe, uint32_t other)
{
    scheduler->steps++;
    if (scheduler->strategy == SIM_STRATEGY_PCT) {
        if (scheduler->steps >= scheduler->next_change)
            change_priority(scheduler, pe);
    } else if (sim_scheduler_draw(scheduler, sim_scheduler_switch_interval(scheduler)) == 0) {
        draw_priority(scheduler, pe);
        if (scheduler->strategy == SIM_STRATEGY_WALK)
            other = sim_scheduler_draw(scheduler, scheduler->workgroup.pes);
        draw_priority(scheduler, other);
    }
}

void sim_scheduler_yield(struct sim_scheduler *scheduler, uint32_t pe)
{
    scheduler->slots[pe].yielded_at = ++scheduler->yields;
}

static bool was_notified(const struct sim_scheduler_slot *slot, const struct sim_segment *segment)
{
    const struct sim_eventcount *const eventcount =
        sim_segment_eventcount(segment, __atomic_load_n(&slot->eventcount_at, __ATOMIC_RELAXED));
    return eventcount && sim_load(&eventcount->epoch) != slot->epoch;
}

/*
 * Higher runs first; 0 has nothing to do. A blocked PE that was not notified runs last, and only to
 * deliver its operations (as late as possible) or to test for a store that notified nobody.
 */
static uint64_t urgency_of(const struct sim_scheduler *scheduler,
                           const struct sim_scheduler_slot *slot, const struct sim_segment *segment)
{
    const uint64_t first = UINT64_C(1) << 63, queued = first - 1 - slot->yielded_at;
    if (slot->state == SIM_SLOT_READY)
        return slot->yielded_at ? queued : first + slot->priority;
    if (slot->state != SIM_SLOT_BLOCKED)
        return 0;
    if (was_notified(slot, segment))
        return first + slot->priority;
    return slot->has_pending || slot->looked_at != scheduler->steps ? queued : 0;
}

uint32_t sim_scheduler_choose(const struct sim_scheduler *scheduler,
                              const struct sim_segment *segment, const struct sim_workgroup *group)
{
    uint32_t chosen = SIM_SCHEDULER_NOBODY;
    uint64_t best = 0;
    for (uint32_t pe = 0; pe < group->pes; pe++) {
        const uint64_t urgency = urgency_of(scheduler, &scheduler->slots[pe], segment);
        if (urgency > best) {
            best = urgency;
            chosen = pe;
        }
    }
    return chosen;
}

void sim_scheduler_hand_to(struct sim_scheduler *scheduler, const struct sim_segment *segment,
                           const struct sim_workgroup *group, uint32_t pe)
{
    __atomic_store_n(&scheduler->holder, pe, __ATOMIC_SEQ_CST);
    if (pe != SIM_SCHEDULER_NOBODY)
        sim_eventcount_notify(
            &segment->cores[sim_slot_of_pe(segment->header, group, pe)].run_token);
}
