#include "sim/launch.h"

#include <search.h>
#include <sys/mman.h>

#include "sim/bell.h"
#include "sim/grid.h"

uint32_t sim_core_prepare(const struct sim_segment *segment, const struct sim_workgroup *group,
                          uint32_t pe, uint32_t options)
{
    const uint32_t slot = sim_slot_of_pe(segment->header, group, pe);
    struct sim_core *const core = &segment->cores[slot];
    if (core->workgroup.pes != 0) {
        struct sim_desk *const used = &segment->desks[slot];
        if (madvise(used, sizeof *used, MADV_REMOVE) != 0)
            memset(used, 0, sizeof *used);
    }
    /* The core keeps its share of the meetings, which the last job may have left occupied. */
    const uint32_t first_meeting = core->first_meeting;
    for (uint32_t link = first_meeting; link != 0; link = segment->meetings[link - 1].next)
        segment->meetings[link - 1] =
            (struct sim_meeting){.next = segment->meetings[link - 1].next};
    *core =
        (struct sim_core){.workgroup = *group, .options = options, .first_meeting = first_meeting};
    return slot;
}

void sim_core_open_gate(struct sim_core *core)
{
    __atomic_store_n(&core->gate, 1, __ATOMIC_SEQ_CST);
    sim_bell_ring(&core->bell);
}

uint32_t sim_core_probe(const struct sim_segment *segment, uint32_t slot)
{
    return sim_add(&segment->cores[slot].probe, 1) + 1;
}

static int by_place(const void *a, const void *b)
{
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

static void leave_alone(void *bell)
{
    (void)bell;
}

/* Each bell once: a barrier's wakes all its members every time. */
void sim_wake_sleepers(const struct sim_segment *segment, const struct sim_workgroup *group)
{
    void *rung = NULL;
    for (uint32_t pe = 0; pe < group->pes; pe++) {
        const struct sim_wait_record *const waits =
            segment->desks[sim_slot_of_pe(segment->header, group, pe)].waits;
        /* Threads take the lowest free record, and one that was ever used has a serial. */
        for (size_t i = 0; i < SIM_WAIT_SLOTS && waits[i].serial != 0; i++) {
            const uint64_t at = waits[i].bell_at;
            if (sim_load(&waits[i].state) != SIM_WAIT_PUBLISHED || at % sizeof(uint32_t) != 0 ||
                at > segment->header->control_bytes - sizeof(struct sim_bell))
                continue;
            struct sim_bell *const bell = (void *)((uint8_t *)segment->header + at);
            if (!tfind(bell, &rung, by_place)) {
                tsearch(bell, &rung, by_place);
                sim_bell_wake(bell);
            }
        }
    }
    tdestroy(rung, leave_alone);
}
