#include "sim/schedule/rota.h"

#include "sim/bell.h"
#include "sim/grid.h"

enum {
    HIGH = 1 << 30, /* drawn priorities lie above this, and those that PCT lowers below */
    BUSY_STEPS = 1 << 12
};

/* SplitMix64. */
uint32_t sim_rota_draw(struct sim_rota *rota, uint64_t bound)
{
    uint64_t mixed = rota->random += UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ (mixed >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ (mixed >> 27)) * UINT64_C(0x94d049bb133111eb);
    return (uint32_t)((mixed ^ (mixed >> 31)) % bound);
}

static void draw_priority(struct sim_rota *rota, uint32_t pe)
{
    rota->seats[pe].priority = HIGH + sim_rota_draw(rota, HIGH);
}

void sim_rota_start(struct sim_rota *rota, const struct sim_segment *segment,
                    const struct sim_workgroup *group, uint64_t seed)
{
    static const uint32_t eagerness[] = {0, 0, 16, 2};
    rota->workgroup = *group;
    rota->random = seed;
    rota->strategy = sim_rota_draw(rota, SIM_STRATEGIES);
    rota->depth = 1 + sim_rota_draw(rota, 3);
    rota->slice = 128U << sim_rota_draw(rota, 4);
    rota->eagerness = eagerness[sim_rota_draw(rota, sizeof eagerness / sizeof *eagerness)];
    rota->horizon = (uint64_t)group->pes << (2 + sim_rota_draw(rota, 4));
    rota->next_change = 1 + sim_rota_draw(rota, rota->horizon);
    for (uint32_t pe = 0; pe < group->pes; pe++)
        draw_priority(rota, pe);
    rota->holder = sim_rota_choose(rota, segment);
}

/* PCT needs the run's length, which is not known, so the horizon doubles as the run goes on. */
static void change_priority(struct sim_rota *rota, uint32_t pe)
{
    rota->seats[pe].priority = sim_rota_draw(rota, HIGH);
    if (++rota->changes % rota->depth == 0 && rota->horizon < UINT32_MAX / 2)
        rota->horizon *= 2;
    rota->next_change = rota->steps + 1 + sim_rota_draw(rota, rota->horizon);
}

uint64_t sim_rota_haste(const struct sim_rota *rota)
{
    return 1 + rota->steps / BUSY_STEPS;
}

void sim_rota_step(struct sim_rota *rota, uint32_t pe, uint32_t other)
{
    rota->steps++;
    if (rota->strategy == SIM_STRATEGY_PCT) {
        if (rota->steps >= rota->next_change)
            change_priority(rota, pe);
    } else if (sim_rota_draw(rota, sim_rota_haste(rota)) == 0) {
        draw_priority(rota, pe);
        if (rota->strategy == SIM_STRATEGY_WALK)
            other = sim_rota_draw(rota, rota->workgroup.pes);
        draw_priority(rota, other);
    }
}

void sim_rota_give_way(struct sim_rota *rota, uint32_t pe)
{
    rota->seats[pe].gave_way = ++rota->line;
}

static bool was_rung(const struct sim_seat *seat, const struct sim_segment *segment)
{
    const struct sim_bell *const bell = (void *)((uint8_t *)segment->header + seat->bell_at);
    return sim_load(&bell->rings) != seat->rings;
}

/*
 * Higher runs first; 0 has nothing to do. A blocked PE whose bell is silent joins the line only to
 * deliver, which is thus as late as can be, or to look for a store that rang no bell.
 */
static uint64_t claim_of(const struct sim_rota *rota, const struct sim_seat *seat,
                         const struct sim_segment *segment)
{
    const uint64_t first = UINT64_C(1) << 63, in_line = first - 1 - seat->gave_way;
    if (seat->state == SIM_SEAT_READY)
        return seat->gave_way ? in_line : first + seat->priority;
    if (seat->state != SIM_SEAT_BLOCKED)
        return 0;
    if (was_rung(seat, segment))
        return first + seat->priority;
    return seat->owes || seat->looked_at != rota->steps ? in_line : 0;
}

uint32_t sim_rota_choose(const struct sim_rota *rota, const struct sim_segment *segment)
{
    uint32_t chosen = SIM_ROTA_NOBODY;
    uint64_t best = 0;
    for (uint32_t pe = 0; pe < rota->workgroup.pes; pe++) {
        const uint64_t claim = claim_of(rota, &rota->seats[pe], segment);
        if (claim > best) {
            best = claim;
            chosen = pe;
        }
    }
    return chosen;
}

void sim_rota_hand_to(struct sim_rota *rota, const struct sim_segment *segment, uint32_t pe)
{
    __atomic_store_n(&rota->holder, pe, __ATOMIC_SEQ_CST);
    if (pe != SIM_ROTA_NOBODY)
        sim_bell_ring(&segment->cores[sim_slot_of_pe(segment->header, &rota->workgroup, pe)].turn);
}
