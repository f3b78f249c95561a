#include "sim/tools/schedule/delivery.h"

#include <unistd.h>

#include "sim/pe/self.h"

enum {
    UNSCHEDULED_REACTION_US = 200
};

struct sim_schedule_core sim_schedule_core;

static uint32_t actor_of(int pe)
{
    if (pe < 0 || pe >= sim_self.pes)
        return SIM_SCHEDULER_NOBODY;
    return sim_actor_of_core(sim_self.segment.header, sim_slot_of(pe));
}

/* Whether others may run between this delivery and the next: more likely if few are left. */
static bool deserves_a_step(void)
{
    const size_t left = sim_pending_count();
    const uint64_t odds = (left < 8 ? 1 : left / 2) * sim_scheduler_switch_interval(sim_scheduler);
    return odds == 1 || sim_scheduler_draw(sim_scheduler, odds) == 0;
}

bool sim_delivery_some(struct sim_pending_filter filter)
{
    int last = -1;
    for (int pe; (pe = sim_pending_deliver_one(filter)) >= 0;) {
        last = pe;
        if (deserves_a_step())
            break;
    }
    if (last < 0)
        return false;
    const uint32_t target = actor_of(last);
    if (target != SIM_SCHEDULER_NOBODY &&
        sim_scheduler->actors[target].state == SIM_ACTOR_UNSCHEDULED)
        usleep(UNSCHEDULED_REACTION_US);
    /*
     * A yield lets the others see one delivery without the next, if there is a next. A long run
     * seldom stops between two, and must then make the most of it.
     */
    const uint32_t draw =
        sim_scheduler_draw(sim_scheduler, 2 * sim_scheduler_switch_interval(sim_scheduler));
    const bool yields = sim_pending_count() ? draw != 1 : draw == 0;
    sim_token_step(target, yields ? SIM_STEP_YIELD : SIM_STEP_ON);
    return true;
}

void sim_delivery_complete(struct sim_pending_filter filter)
{
    while (sim_delivery_some(filter))
        continue;
}

static void set_deadline(void)
{
    if (sim_schedule_core.deadline)
        sim_token_actor()->deadline = sim_schedule_core.deadline();
}

void sim_delivery_step(int pe, enum sim_step step)
{
    if (step != SIM_STEP_ON ||
        (sim_scheduler->early_delivery && sim_pending_count() > 0 &&
         sim_scheduler_draw(sim_scheduler, sim_scheduler->early_delivery) == 0))
        sim_delivery_some(SIM_PENDING_ALL);
    while (sim_pending_is_full() && sim_delivery_some(SIM_PENDING_ALL))
        continue;
    if (step == SIM_STEP_POLL)
        set_deadline();
    sim_token_step(actor_of(pe), step);
}

void sim_delivery_block(struct sim_eventcount *eventcount)
{
    set_deadline();
    sim_token_block(eventcount);
}
