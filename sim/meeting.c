#include "sim/meeting.h"

#include <sched.h>
#include <sys/single_threaded.h>

#include "sim/bell.h"
#include "sim/page_tables.h"
#include "sim/quit.h"
#include "sim/yield.h"

/*
 * One addition is a whole arrival. A round's weights add up to ROUND, as the first member brings
 * what the others' ones leave, so the upper half of the counter changes when the last has come.
 */
enum {
    ROUND = 1 << 16,
    MOST_PAIRS = 16384,
};

struct attendance {
    struct sim_meeting *meeting;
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
    const struct sim_meeting *const meeting = attendance->meeting;
    return is_over(attendance) || (attendance->may_be_asked && sim_load(&meeting->delegated)) ||
           (attendance->heeds_check_ins &&
            __atomic_load_n(&meeting->agreement, __ATOMIC_SEQ_CST) > SIM_AGREEMENT_ROUNDS);
}

static void await(struct attendance *attendance)
{
    struct sim_meeting *const meeting = attendance->meeting;
    sim_wait(&(struct sim_wait){.kind = SIM_WAIT_MEETING,
                                .ready = needs_attention,
                                .argument = attendance,
                                .bell = attendance->may_be_asked ? &meeting->asked
                                                                 : &meeting->dismissed});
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

static void meet(struct sim_meeting *meeting, bool first, int members, bool stay)
{
    struct attendance attendance = {.meeting = meeting, .counter = &meeting->counter};
    if (arrive(&attendance, first, (uint32_t)members) == 0)
        sim_bell_ring(&meeting->dismissed);
    else if (stay)
        await(&attendance);
}

/*
 * Barriers count apart, so they cannot be taken for another collective and need not check in. If
 * one is not over when somebody has checked in, that member is in a different call.
 */
static void meet_unchecked(struct sim_meeting *meeting, bool first, int members)
{
    struct attendance attendance = {
        .meeting = meeting, .counter = &meeting->barriers, .heeds_check_ins = true};
    if (arrive(&attendance, first, (uint32_t)members) == 0) {
        sim_bell_ring(&meeting->dismissed);
        return;
    }
    await(&attendance);
    if (!is_over(&attendance))
        sim_call.dispute(sim_call.event);
}

/* After a switch every page and every return is a miss, so the usual barrier touches few. */
bool sim_meet_world_directly(void)
{
    if (sim_self.plain_pes < 2 || !sim_self.meets || !__libc_single_threaded ||
        !sim_yield_is_likely_quick())
        return false;
    struct sim_meeting *const world = &sim_self.cores[0].world;
    struct attendance attendance = {.counter =
                                        sim_self.checked ? &world->barriers : &world->counter};
    if (arrive(&attendance, sim_self.pe == 0, (uint32_t)sim_self.pes) == 0) {
        sim_bell_ring(&world->dismissed);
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
    struct sim_meeting *const meeting = sim_meeting_join(set, key);
    if (sim_call.dispute)
        meet_unchecked(meeting, is_first(set), set->size);
    else
        meet(meeting, is_first(set), set->size, true);
    sim_meeting_leave(meeting);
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
    struct sim_meeting *const meeting = sim_meeting_join(set, key);
    struct attendance attendance = {
        .meeting = meeting, .counter = &meeting->counter, .may_be_asked = is_first(set)};
    const bool last = arrive(&attendance, is_first(set), (uint32_t)set->size + 1) == 1;
    bool works = last && may_work_for(set);
    if (last && !works) {
        sim_add(&meeting->delegated, 1);
        sim_bell_ring(&meeting->asked);
    }
    if (!works) {
        await(&attendance);
        works = !is_over(&attendance);
    }
    sim_meeting_leave(meeting);
    return works;
}

/* The dismissal is the round's last arrival. */
void sim_dismiss(const struct sim_set *set, uint64_t key)
{
    if (needs_nobody(set))
        return;
    struct sim_meeting *const meeting = sim_meeting_join(set, key);
    sim_store(&meeting->delegated, 0);
    sim_add(&meeting->counter, 1);
    sim_bell_ring(&meeting->dismissed);
    sim_bell_ring(&meeting->asked);
    sim_meeting_leave(meeting);
}

static struct sim_tray *tray_of(const struct sim_meeting *meeting)
{
    const ptrdiff_t index =
        meeting == &sim_self.cores[0].world ? 0 : 1 + (meeting - sim_self.segment.meetings);
    return index < SIM_TRAYS ? &sim_self.segment.trays[index] : NULL;
}

/* The root may come while others still take from the last round, so rounds alternate in the tray.
 */
bool sim_hand_out(const struct sim_set *set, uint64_t key, void *to, const void *from, size_t bytes)
{
    if (needs_nobody(set) || bytes > SIM_TRAY_BYTES)
        return false;
    struct sim_meeting *const meeting = sim_meeting_join(set, key);
    struct sim_tray *const tray = tray_of(meeting);
    if (tray) {
        uint8_t *const half = tray->halves[sim_load(&meeting->counter) / ROUND % 2];
        if (from && bytes > 0)
            memcpy(half, from, bytes);
        meet(meeting, is_first(set), set->size, true);
        if (to && bytes > 0)
            memcpy(to, half, bytes);
    }
    sim_meeting_leave(meeting);
    return tray != NULL;
}

void sim_meeting_farewell(void)
{
    if (!is_excused())
        meet(&sim_self.cores[0].farewell, sim_self.pe == 0, sim_self.pes, true);
}

void sim_meeting_leave_main(void)
{
    meet(&sim_self.cores[0].farewell, sim_self.pe == 0, sim_self.pes, false);
}
