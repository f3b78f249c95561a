#include "host/sdk/hal/catch_up.h"

#include <errno.h>

#include "sim/segment/launch.h"
#include "sim/segment/progress.h"
#include "sim/util/proc.h"

#define SECOND_NS INT64_C(1000000000)

/*
 * Cores that never rest must not slow the host for ever, so they draw on two allowances of CPU
 * time, which are full again once they rest or start.
 *
 * Handing a flag from core to core takes a thousand times longer here than on the chip. Time in
 * which a wait ended is therefore not counted as any core's own, while this allowance lasts.
 */
#define HANDOVER_ALLOWANCE_NS (4 * SECOND_NS)

/* Past this much work while the host is kept waiting, a core gets only a part of each wait. */
#define WORK_ALLOWANCE_NS (8 * SECOND_NS)

/* The host's gdb stops a core at each of its faults. Past this much, it means to hold the core. */
#define MOST_STOPPED_NS (2 * SECOND_NS)

enum {
    HANDOVER_SLOWDOWN = 1000,
    LINGER_NS = 1000000, /* a handover lasts until each core may have had this long to see it */
    IMPATIENT_DIVISOR = 8,
    /* CPU time may have gone on waking a core. These many ticks, or this much time, cannot have. */
    SURE_MOVES = 3,
    SURE_NS = 2000000,
    DEBUGGED_NS = 50000000, /* the most that a core gets under gdb, where it has few ticks */
    SHORTEST_NAP_US = 50,
    LONGEST_NAP_US = 2000,
    SAMPLES_BEFORE_PROC = 4, /* most waits are over before /proc is worth reading */
};

static pid_t started[SIM_CHIP_MOST_CORES];
static _Atomic int64_t handover_spent_ns, work_spent_ns;

static struct sim_core *first_core(host_core_mask mask)
{
    return &hal_board.segment.cores[host_first_slot(mask)];
}

static struct sim_progress *first_progress(host_core_mask mask)
{
    return (void *)(hal_window(host_first_slot(mask)) + SIM_PROGRESS_AT);
}

static struct hal_account *first_account(struct hal_catch_up *catch_up, host_core_mask mask)
{
    return &catch_up->accounts[__builtin_ctzll(mask)];
}

static void refill_allowances(void)
{
    handover_spent_ns = work_spent_ns = 0;
}

bool hal_catch_up_is_patient(void)
{
    return work_spent_ns < WORK_ALLOWANCE_NS;
}

void hal_catch_up_include(host_core_mask mask)
{
    for (host_core_mask rest = mask; rest; rest &= rest - 1)
        started[__builtin_ctzll(rest)] = sim_core_pid(&hal_board.segment, host_first_slot(rest));
    refill_allowances();
}

/* On a standing board, another client's program may have taken the core since. */
static bool first_is_running(host_core_mask mask)
{
    const unsigned index = (unsigned)__builtin_ctzll(mask);
    if (started[index] <= 0 || !hal_board.windows[index])
        return false;
    const struct sim_core *core = first_core(mask);
    const uint32_t state = sim_load(&core->state);
    return core->pid == started[index] && (state == SIM_CORE_RUNNING || state == SIM_CORE_LOADED);
}

void hal_catch_up_begin(struct hal_catch_up *catch_up, host_core_mask mask)
{
    catch_up->behind = catch_up->asked = 0;
    catch_up->handover_ns = catch_up->lingering_ns = 0;
    for (host_core_mask rest = mask; rest; rest &= rest - 1) {
        struct hal_account *account = first_account(catch_up, rest);
        *account = (struct hal_account){.pid = started[__builtin_ctzll(rest)]};
        if (!first_is_running(rest) || clock_getcpuclockid(account->pid, &account->cpu_clock) != 0)
            continue;
        account->cpu_ns = sim_clock_ns(account->cpu_clock);
        account->timed_us = sim_load(&first_progress(rest)->timed_us);
        account->wakes = sim_load(&first_progress(rest)->wakes);
        catch_up->behind |= rest & -rest;
    }
}

static bool first_has_answered(struct hal_catch_up *catch_up, host_core_mask mask)
{
    return (catch_up->asked & mask & -mask) &&
           sim_progress_has_answered(first_progress(mask), first_account(catch_up, mask)->question);
}

static bool all_have_answered(struct hal_catch_up *catch_up)
{
    for (host_core_mask rest = catch_up->behind; rest; rest &= rest - 1)
        if (!first_has_answered(catch_up, rest))
            return false;
    return true;
}

/* Whether any core has ended a wait since the last sample, or waits for others to start. */
static bool note_wakes(struct hal_catch_up *catch_up)
{
    bool any = false;
    for (host_core_mask rest = catch_up->behind; rest; rest &= rest - 1) {
        const struct sim_progress *progress = first_progress(rest);
        const uint32_t wakes = sim_load(&progress->wakes);
        any = any || wakes != first_account(catch_up, rest)->wakes || sim_load(&progress->is_held);
        first_account(catch_up, rest)->wakes = wakes;
    }
    return any;
}

static void credit(struct hal_account *account, uint64_t nanoseconds)
{
    account->own_ns += nanoseconds;
    account->since_asked_ns += nanoseconds;
}

/* Adds what each core has used since the last sample to its own time. Returns their CPU time. */
static int64_t charge(struct hal_catch_up *catch_up, bool is_handover)
{
    int64_t all_ns = 0;
    for (host_core_mask rest = catch_up->behind; rest; rest &= rest - 1) {
        struct hal_account *account = first_account(catch_up, rest);
        const struct sim_progress *progress = first_progress(rest);
        const uint64_t cpu_ns = sim_clock_ns(account->cpu_clock);
        const uint64_t used_ns = cpu_ns > account->cpu_ns ? cpu_ns - account->cpu_ns : 0;
        const uint32_t timed_us = sim_load(&progress->timed_us);
        credit(account, (uint64_t)(timed_us - account->timed_us) * 1000);
        if (!is_handover && !sim_load(&progress->is_held))
            credit(account, used_ns);
        account->cpu_ns += used_ns;
        account->timed_us = timed_us;
        all_ns += (int64_t)used_ns;
    }
    return all_ns;
}

/*
 * A core that is halted, or has a debugger other than the host's, may not run however long we wait.
 * One that is blocked in the C library does not answer, but wants no CPU: that time is its own.
 */
static void review_silent(struct hal_catch_up *catch_up, uint64_t interval_ns)
{
    for (host_core_mask rest = catch_up->behind; rest; rest &= rest - 1) {
        if (first_has_answered(catch_up, rest))
            continue;
        struct hal_account *account = first_account(catch_up, rest);
        const struct sim_proc_status status = sim_proc_status(account->pid);
        const bool runs = status.state == 'R' || status.state == 'D';
        const bool runs_with_us = status.tracer && account->own_ns < DEBUGGED_NS &&
                                  account->stopped_ns < MOST_STOPPED_NS &&
                                  status.tracer == sim_proc_status(SIM_PROC_SELF).tracer;
        if (!runs_with_us && (status.tracer || (!runs && status.state != 'S')))
            catch_up->behind &= ~(rest & -rest);
        else if (status.state == 't')
            account->stopped_ns += interval_ns;
        else if (!runs && !sim_load(&first_progress(rest)->is_held))
            credit(account, interval_ns);
    }
}

/* One that waits is kept for as long as we allow for handovers: another may yet wake it. */
static void drop_caught_up(struct hal_catch_up *catch_up, uint64_t waited_ns, bool keeps_waiters)
{
    const uint64_t due_ns = hal_catch_up_is_patient() ? waited_ns : waited_ns / IMPATIENT_DIVISOR;
    for (host_core_mask rest = catch_up->behind; rest; rest &= rest - 1) {
        const struct hal_account *account = first_account(catch_up, rest);
        const bool works = account->since_asked_ns >= SURE_NS ||
                           sim_load(&first_progress(rest)->moves) - account->moves >= SURE_MOVES;
        const bool may_go = first_has_answered(catch_up, rest) ? !keeps_waiters : works;
        if (!first_is_running(rest) || (catch_up->asked && may_go && account->own_ns >= due_ns))
            catch_up->behind &= ~(rest & -rest);
    }
}

/* All the counts are read before any core is asked, so that none can move unseen in between. */
static void ask(struct hal_catch_up *catch_up)
{
    catch_up->asked = catch_up->behind;
    for (host_core_mask rest = catch_up->behind; rest; rest &= rest - 1)
        first_account(catch_up, rest)->moves = sim_load(&first_progress(rest)->moves);
    for (host_core_mask rest = catch_up->behind; rest; rest &= rest - 1) {
        const struct sim_register_view view = hal_register_view(host_first_slot(rest));
        first_account(catch_up, rest)->question = sim_progress_ask(first_progress(rest), &view);
        first_account(catch_up, rest)->since_asked_ns = 0;
    }
}

/* Once all have answered. One that moved, or left, may have woken one that had answered before. */
static bool are_at_rest(struct hal_catch_up *catch_up)
{
    for (host_core_mask rest = catch_up->behind; rest; rest &= rest - 1)
        if (sim_load(&first_progress(rest)->moves) != first_account(catch_up, rest)->moves)
            return false;
    return catch_up->asked == catch_up->behind;
}

static uint64_t nap(unsigned samples)
{
    const uint64_t before = sim_now_ns();
    const unsigned wanted_us = SHORTEST_NAP_US * (1 + samples / 2);
    const unsigned nap_us = wanted_us < LONGEST_NAP_US ? wanted_us : LONGEST_NAP_US;
    hal_nap(nap_us);
    /* A core that sleeps now need not have slept through all of a nap that ran long. */
    const uint64_t took_ns = sim_now_ns() - before;
    return took_ns < nap_us * UINT64_C(1000) ? took_ns : nap_us * UINT64_C(1000);
}

/* Counts the time since the last sample. Returns whether a core ended a wait in it. */
static bool sample(struct hal_catch_up *catch_up, uint64_t waited_ns, bool is_answered)
{
    const bool woke = note_wakes(catch_up);
    const bool allows_handover = handover_spent_ns < HANDOVER_ALLOWANCE_NS &&
                                 (uint64_t)catch_up->handover_ns / HANDOVER_SLOWDOWN < waited_ns;
    /* Cores that all wait, and yet are not at rest, are handing something round too. */
    if (woke || is_answered)
        catch_up->lingering_ns = (int64_t)LINGER_NS * __builtin_popcountll(catch_up->behind);
    const bool is_handover = allows_handover && catch_up->lingering_ns > 0;
    const int64_t used_ns = charge(catch_up, is_handover);
    catch_up->lingering_ns -= used_ns;
    /* Before the first question, the host was in its own wait, which has cost it nothing. */
    if (catch_up->asked && is_handover) {
        catch_up->handover_ns += used_ns;
        handover_spent_ns += used_ns;
    } else if (catch_up->asked) {
        work_spent_ns += used_ns;
    }
    drop_caught_up(catch_up, waited_ns, allows_handover);
    return woke;
}

bool hal_catch_up_finish(struct hal_catch_up *catch_up, uint64_t waited_ns)
{
    const int saved = errno;
    const host_core_mask all = catch_up->behind;
    bool any_woke = false, all_rested = true;
    for (unsigned samples = 0; catch_up->behind; samples++) {
        const bool is_answered = all_have_answered(catch_up);
        const bool woke = sample(catch_up, waited_ns, is_answered);
        any_woke = any_woke || woke;
        if (!catch_up->behind || (is_answered && are_at_rest(catch_up)))
            break;
        if ((is_answered && !woke) || !catch_up->asked) /* questions slow busy cores */
            ask(catch_up);
        const uint64_t interval_ns = nap(samples);
        if (samples >= SAMPLES_BEFORE_PROC)
            review_silent(catch_up, interval_ns);
    }
    for (host_core_mask rest = all & ~catch_up->behind; rest; rest &= rest - 1)
        all_rested = all_rested && !first_is_running(rest);
    if (all && all_rested)
        refill_allowances();
    errno = saved;
    return any_woke;
}
