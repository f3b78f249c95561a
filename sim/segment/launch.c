#include "sim/segment/launch.h"

#include <search.h>
#include <sys/mman.h>

#include "sim/segment/eventcount.h"
#include "sim/segment/grid.h"

uint32_t sim_core_prepare(const struct sim_segment *segment, const struct sim_workgroup *group,
                          uint32_t pe, uint32_t options)
{
    const uint32_t slot = sim_slot_of_pe(segment->header, group, pe);
    struct sim_core *const core = &segment->cores[slot];
    if (core->workgroup.pes != 0) {
        struct sim_control_block *const used = &segment->control_blocks[slot];
        if (madvise(used, sizeof *used, MADV_REMOVE) != 0)
            memset(used, 0, sizeof *used);
    }
    /* The core keeps its entries of the barrier pool, which the last job may have left in use. */
    const uint32_t first_barrier = core->first_barrier;
    for (uint32_t link = first_barrier; link != 0; link = segment->barrier_pool[link - 1].next)
        segment->barrier_pool[link - 1] =
            (struct sim_barrier){.next = segment->barrier_pool[link - 1].next};
    *core =
        (struct sim_core){.workgroup = *group, .options = options, .first_barrier = first_barrier};
    return slot;
}

void sim_core_open_gate(struct sim_core *core)
{
    /* Pairs with the PE's load after sim_eventcount_prepare_wait: it sees what a host wrote. */
    __atomic_store_n(&core->gate, 1, __ATOMIC_SEQ_CST);
    sim_eventcount_notify(&core->eventcount);
}

uint32_t sim_core_probe(const struct sim_segment *segment, uint32_t slot)
{
    return sim_add(&segment->cores[slot].probe, 1) + 1;
}

static int by_place(const void *a, const void *b)
{
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

static void free_nothing(void *eventcount)
{
    (void)eventcount;
}

/* Each eventcount only once, as one call wakes all the members of a barrier. */
void sim_wake_sleepers(const struct sim_segment *segment, const struct sim_workgroup *group)
{
    void *woken = NULL;
    for (uint32_t pe = 0; pe < group->pes; pe++) {
        const struct sim_wait_record *const waits =
            segment->control_blocks[sim_slot_of_pe(segment->header, group, pe)].waits;
        /* Threads take the lowest free record, and one that was ever used has a serial. */
        for (size_t i = 0; i < SIM_WAIT_SLOTS && waits[i].serial != 0; i++) {
            const uint64_t at = waits[i].eventcount_at;
            if (sim_load(&waits[i].state) != SIM_WAIT_PUBLISHED || at % sizeof(uint32_t) != 0 ||
                at > segment->header->control_bytes - sizeof(struct sim_eventcount))
                continue;
            struct sim_eventcount *const eventcount = (void *)((uint8_t *)segment->header + at);
            if (!tfind(eventcount, &woken, by_place)) {
                tsearch(eventcount, &woken, by_place);
                sim_eventcount_wake_all(eventcount);
            }
        }
    }
    tdestroy(woken, free_nothing);
}
