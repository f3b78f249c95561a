#include "sim/sync/barrier.h"

#include <sched.h>
#include <sys/single_threaded.h>

#include "sim/memory/page_tables.h"
#include "sim/pe/exit.h"
#include "sim/segment/eventcount.h"
#include "sim/sync/yield.h"

/*
 * One addition is a whole arrival. A round's weights add up to ROUND, as the first member brings
 * what the others' ones leave, so the upper half of the counter changes when the last has come.
 */
enum {
    ROUND = 1 << 16,
    MOST_PAIRS = 16384,
};

struct attendance {
    struct sim_barrier *barrier;
    uint32_t *counter;
    uint32_t round;
    bool may_be_asked;
    bool heeds_check_ins;
};

static bool is_first(const struct sim_set *set)
{
    return sim_self.pe == set->start;
}

static bool is_over(const struct attendance *attendance)
{
    return sim_load(attendance->counter) / ROUND != attendance->round;
}

static bool needs_attention(void *argument)
{
    const struct attendance *const attendance = argument;
    const struct sim_barrier *const barrier = attendance->barrier;
    return is_over(attendance) || (attendance->may_be_asked && sim_load(&barrier->delegated)) ||
           (attendance->heeds_check_ins &&
            __atomic_load_n(&barrier->agreement, __ATOMIC_SEQ_CST) > SIM_AGREEMENT_ROUNDS);
}

static void await(struct attendance *attendance)
{
    struct sim_barrier *const barrier = attendance->barrier;
    sim_wait(&(struct sim_wait){.kind = SIM_WAIT_BARRIER,
                                .ready = needs_attention,
                                .argument = attendance,
                                .eventcount = attendance->may_be_asked ? &barrier->asked
                                                                       : &barrier->dismissed});
}

/* An arrival that sim_meet_world_directly made, and left for the long way to see through. */
static struct {
    bool made;
    uint32_t round;
} early;

/* Returns how many arrivals are still missing, or more if the first member's is. */
static uint32_t arrive(struct attendance *attendance, bool first, uint32_t expected)
{
    if (early.made) {
        early.made = false;
        attendance->round = early.round;
        return ROUND;
    }
    const uint32_t weight = first ? ROUND - (expected - 1) : 1;
    const uint32_t before = sim_add(attendance->counter, weight);
    attendance->round = before / ROUND;
    return ROUND - (before % ROUND + weight);
}

static void meet(struct sim_barrier *barrier, bool first, int members, bool stay)
{
    struct attendance attendance = {.barrier = barrier, .counter = &barrier->counter};
    if (arrive(&attendance, first, (uint32_t)members) == 0)
        sim_eventcount_notify(&barrier->dismissed);
    else if (stay)
        await(&attendance);
}

/*
 * Barriers count apart, so they cannot be taken for another collective and need not check in. If
 * one is not over when somebody has checked in, that member is in a different call.
 */
static void meet_unchecked(struct sim_barrier *barrier, bool first, int members)
{
    struct attendance attendance = {
        .barrier = barrier, .counter = &barrier->barriers, .heeds_check_ins = true};
    if (arrive(&attendance, first, (uint32_t)members) == 0) {
        sim_eventcount_notify(&barrier->dismissed);
        return;
    }
    await(&attendance);
    if (!is_over(&attendance))
        sim_call.dispute(sim_call.event);
}

/* After a switch every page and every return is a miss, so the usual barrier touches few. */
bool sim_meet_world_directly(void)
{
    if (sim_self.fast_path_pes < 2 || !sim_self.meets || !__libc_single_threaded ||
        !sim_yield_is_likely_quick())
        return false;
    struct sim_barrier *const world = &sim_self.cores[0].world;
    struct attendance attendance = {.counter =
                                        sim_self.checked ? &world->barriers : &world->counter};
    if (arrive(&attendance, sim_self.pe == 0, (uint32_t)sim_self.pes) == 0) {
        sim_eventcount_notify(&world->dismissed);
        return true;
    }
    sim_page_tables_review();
    sched_yield();
    early.round = attendance.round;
    early.made = !is_over(&attendance);
    return !early.made;
}

/* Exit handlers pass every meeting, but the program's other threads must not. */
static bool is_excused(void)
{
    if (!sim_self.ending)
        return false;
    sim_quit_stand_aside();
    return true;
}

static bool needs_nobody(const struct sim_set *set)
{
    return set->size <= 1 || is_excused();
}

void sim_meet(const struct sim_set *set, uint64_t key)
{
    if (needs_nobody(set))
        return;
    struct sim_barrier *const barrier = sim_barrier_get(set, key);
    if (sim_call.dispute)
        meet_unchecked(barrier, is_first(set), set->size);
    else
        meet(barrier, is_first(set), set->size, true);
    sim_barrier_put(barrier);
}

/* Working for a group takes page tables, and page faults, for all its members. */
static bool may_work_for(const struct sim_set *set)
{
    return is_first(set) || sim_self.pes * set->size <= MOST_PAIRS;
}

/* The last to come does the work, which saves a round of turns; or else it asks the first member.
 */
bool sim_gather(const struct sim_set *set, uint64_t key)
{
    if (needs_nobody(set))
        return set->size <= 1;
    struct sim_barrier *const barrier = sim_barrier_get(set, key);
    struct attendance attendance = {
        .barrier = barrier, .counter = &barrier->counter, .may_be_asked = is_first(set)};
    const bool last = arrive(&attendance, is_first(set), (uint32_t)set->size + 1) == 1;
    bool works = last && may_work_for(set);
    if (last && !works) {
        sim_add(&barrier->delegated, 1);
        sim_eventcount_notify(&barrier->asked);
    }
    if (!works) {
        await(&attendance);
        works = !is_over(&attendance);
    }
    sim_barrier_put(barrier);
    return works;
}

/* The dismissal is the round's last arrival. */
void sim_dismiss(const struct sim_set *set, uint64_t key)
{
    if (needs_nobody(set))
        return;
    struct sim_barrier *const barrier = sim_barrier_get(set, key);
    sim_store(&barrier->delegated, 0);
    sim_add(&barrier->counter, 1);
    sim_eventcount_notify(&barrier->dismissed);
    sim_eventcount_notify(&barrier->asked);
    sim_barrier_put(barrier);
}

static struct sim_bounce_buffer *bounce_buffer_of(const struct sim_barrier *barrier)
{
    const ptrdiff_t index =
        barrier == &sim_self.cores[0].world ? 0 : 1 + (barrier - sim_self.segment.barrier_pool);
    return index < SIM_BOUNCE_BUFFERS ? &sim_self.segment.bounce_buffers[index] : NULL;
}

/* The root may come while others still take from the last round, so rounds alternate in the tray.
 */
bool sim_hand_out(const struct sim_set *set, uint64_t key, void *to, const void *from, size_t bytes)
{
    if (needs_nobody(set) || bytes > SIM_BOUNCE_BUFFER_BYTES)
        return false;
    struct sim_barrier *const barrier = sim_barrier_get(set, key);
    struct sim_bounce_buffer *const bounce_buffer = bounce_buffer_of(barrier);
    if (bounce_buffer) {
        uint8_t *const half = bounce_buffer->halves[sim_load(&barrier->counter) / ROUND % 2];
        if (from && bytes > 0)
            memcpy(half, from, bytes);
        meet(barrier, is_first(set), set->size, true);
        if (to && bytes > 0)
            memcpy(to, half, bytes);
    }
    sim_barrier_put(barrier);
    return bounce_buffer != NULL;
}

void sim_barrier_finalize(void)
{
    if (!is_excused())
        meet(&sim_self.cores[0].finalize, sim_self.pe == 0, sim_self.pes, true);
}

void sim_barrier_leave_main(void)
{
    meet(&sim_self.cores[0].finalize, sim_self.pe == 0, sim_self.pes, false);
}
