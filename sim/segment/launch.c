#include "sim/segment/launch.h"

#include <fcntl.h>
#include <search.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "sim/segment/eventcount.h"
#include "sim/segment/grid.h"
#include "sim/util/proc.h"

/*
 * A core keeps its entries of the barrier pool, which its last job may have left in use. Returns
 * their list, or an empty one if that leaves the pool or has no end.
 */
static uint32_t vacate_barriers(const struct sim_segment *segment, const struct sim_core *core)
{
    const uint32_t first = sim_load(&core->first_barrier);
    for (uint32_t link = first, count = 0; link != 0; count++) {
        if (link > SIM_BARRIERS || count == SIM_BARRIERS)
            return 0;
        struct sim_barrier *const barrier = &segment->barrier_pool[link - 1];
        link = sim_load(&barrier->next);
        *barrier = (struct sim_barrier){.next = link};
    }
    return first;
}

static void clear_cold_state(const struct sim_segment *segment, uint32_t slot)
{
    static const struct sim_thread_record unused;
    const size_t bytes = sizeof(struct sim_control_block);
    sim_segment_clear(segment, segment->header->control_blocks_at + (uint64_t)slot * bytes, bytes);
    for (uint32_t i = 0; i < segment->header->thread_records; i++) {
        struct sim_thread_record *const record = sim_thread_record(segment, slot, i);
        if (record->signature.state == 0 && record->signature.routine_address == 0 &&
            record->wait.serial == 0 && record->wait.state == SIM_WAIT_FREE)
            return;
        *record = unused;
    }
}

/* A mesh of the wide map runs one job, and so starts clean. */
static bool is_reused(const struct sim_segment *segment)
{
    return segment->header->map == SIM_MAP_EXACT;
}

void sim_mesh_reclaim(const struct sim_segment *segment)
{
    const struct sim_header *const header = segment->header;
    if (!is_reused(segment))
        return;
    *segment->common = (struct sim_common){0};
    sim_segment_clear(segment, header->thread_records_at,
                      header->control_bytes - header->thread_records_at);
    for (uint32_t row = 0; row < header->rows; row++)
        for (uint32_t col = 0; col < header->cols; col++)
            segment->cores[sim_slot_at(header, row, col)].first_barrier = 0;
}

uint32_t sim_core_prepare(const struct sim_segment *segment, const struct sim_workgroup *group,
                          uint32_t pe, uint32_t options)
{
    const uint32_t slot = sim_slot_of_pe(segment->header, group, pe);
    struct sim_core *const core = &segment->cores[slot];
    if (is_reused(segment)) {
        sim_segment_restore_header(segment);
        clear_cold_state(segment, slot);
    }
    *core = (struct sim_core){.first_barrier = vacate_barriers(segment, core)};
    segment->assignments[slot] = (struct sim_assignment){.workgroup = *group, .options = options};
    return slot;
}

pid_t sim_core_pid(const struct sim_segment *segment, uint32_t slot)
{
    const pid_t pid = __atomic_load_n(&segment->cores[slot].pid, __ATOMIC_ACQUIRE);
    return pid > 0 && sim_proc_descends_from(pid, segment->header->creator) ? pid : 0;
}

/*
 * Not setsid: the scheduler would give each session a share of its own, and a yield would stop
 * favouring the other cores. Off its terminal, a background group may still read it.
 */
void sim_core_isolate(int lifeline)
{
    setpgid(0, 0);
    ioctl(STDIN_FILENO, TIOCNOTTY);
    fcntl(lifeline, F_SETFD, 0);
    fcntl(lifeline, F_SETOWN, -getpid());
    fcntl(lifeline, F_SETSIG, SIGKILL);
    fcntl(lifeline, F_SETFL, O_ASYNC | O_NONBLOCK);
}

void sim_core_open_gate(struct sim_core *core)
{
    /* Pairs with the PE's load after sim_eventcount_prepare_wait: it sees what a host wrote. */
    __atomic_store_n(&core->gate, 1, __ATOMIC_SEQ_CST);
    sim_eventcount_notify(&core->eventcount);
}

void sim_core_answer(struct sim_core *core, enum sim_question answer)
{
    sim_store(&core->question, answer);
    sim_futex_wake(&core->question);
}

uint32_t sim_core_probe(const struct sim_segment *segment, uint32_t slot)
{
    return sim_add(&segment->assignments[slot].probe, 1) + 1;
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
        const uint32_t slot = sim_slot_of_pe(segment->header, group, pe);
        for (uint32_t i = 0; i < segment->header->thread_records; i++) {
            const struct sim_wait_record *const wait = &sim_thread_record(segment, slot, i)->wait;
            if (sim_load(&wait->serial) == 0)
                break;
            struct sim_eventcount *const eventcount = sim_segment_eventcount(
                segment, __atomic_load_n(&wait->eventcount_at, __ATOMIC_RELAXED));
            if (sim_load(&wait->state) == SIM_WAIT_PUBLISHED && eventcount &&
                !tfind(eventcount, &woken, by_place)) {
                tsearch(eventcount, &woken, by_place);
                sim_eventcount_wake_all(eventcount);
            }
        }
    }
    tdestroy(woken, free_nothing);
}
