#include "sim/sync/yield.h"

#include <sched.h>

#include "sim/util/clock.h"
#include "sim/util/cpus.h"

enum {
    STORE_NS = 400,

    /* With a CPU for each core, where a yield is only a slower spin. */
    MOST_SPINS = 256,
    LONE_NS = 100000,

    /* Oversubscribed, where each yield runs all the other cores on this CPU once. */
    BARRIER_YIELDS = 6,
    MEMORY_YIELDS = 3, /* a ring or a lock's queue goes faster if only the next core wakes */
    LINGER_NS = 30000,
    SWITCH_NS = 2500, /* a quicker yield found nobody to run */

    /* A yield that takes longer than this gave a time slice away. */
    SLOW_NS = 700000,
    SLOW_NS_PER_CORE = 60000,
    UNTIMED_IN_A_ROW = 15,
    SLOW_STRIKE = 8, /* a quick yield takes 1 off */
    MOST_STRIKES = 3 * SLOW_STRIKE,
    LONGEST_BAN_NS = 100000000,
};

static SIM_THREAD_LOCAL struct {
    uint64_t banned_until;
    uint8_t strikes, wasted_spins, untimed;
} history;

static void relax(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#endif
}

void sim_let_stores_land(void)
{
    for (const uint64_t end = sim_now_ns() + STORE_NS; sim_now_ns() < end;)
        relax();
}

/* Each spin that fails halves the next, as the awaited PE may be queued for this same CPU. */
static bool spin(const struct sim_wait *wait)
{
    enum {
        MOST_HALVINGS = 5,
        RETRY_AFTER = 64
    };
    const unsigned halvings = history.wasted_spins % RETRY_AFTER;
    for (int left = MOST_SPINS >> (halvings < MOST_HALVINGS ? halvings : MOST_HALVINGS); left > 0;
         left--) {
        relax();
        if (wait->ready(wait->argument)) {
            history.wasted_spins = 0;
            return true;
        }
    }
    history.wasted_spins++;
    return false;
}

/* Yields once, moves *now on, and returns how long it took; or UINT64_MAX if it was slow. */
static uint64_t timed_yield(uint64_t *now)
{
    const uint64_t before = *now;
    if (sim_self.ending) /* no tool is hooked, but a seed's threads still take turns */
        sched_yield();
    else
        sim_cpus_yield();
    *now = sim_now_ns();
    const uint64_t took = *now - before;
    if (took < SLOW_NS + (uint64_t)sim_self.pes * SLOW_NS_PER_CORE / sim_self.cpus) {
        history.strikes -= history.strikes > 0;
        return took;
    }
    if (history.strikes < MOST_STRIKES)
        history.strikes += SLOW_STRIKE;
    else
        history.banned_until = *now + (took < LONGEST_BAN_NS / 16 ? took * 16 : LONGEST_BAN_NS);
    return UINT64_MAX;
}

/*
 * Until others have run `rounds` times. Yields that find nobody to run go on for a moment, which
 * keeps the CPU from halting: waking a halted one costs more than several switches.
 */
static bool yield_for(const struct sim_wait *wait, int rounds, uint64_t linger_ns)
{
    uint64_t now = sim_now_ns(), lingered = 0;
    history.untimed = 0;
    while (rounds > 0 && lingered < linger_ns && now >= history.banned_until) {
        const uint64_t took = timed_yield(&now);
        if (wait->ready(wait->argument))
            return true;
        if (took == UINT64_MAX)
            break;
        if (took < SWITCH_NS)
            lingered += took;
        else
            rounds--;
    }
    return false;
}

bool sim_yield_is_likely_quick(void)
{
    return sim_self.oversubscribed && history.strikes == 0 && history.untimed++ < UNTIMED_IN_A_ROW;
}

static bool yield_for_barrier(const struct sim_wait *wait)
{
    if (sim_yield_is_likely_quick()) {
        sim_cpus_yield();
        if (wait->ready(wait->argument))
            return true;
    }
    return yield_for(wait, BARRIER_YIELDS, LONE_NS);
}

/*
 * A lock's holder is most likely running, and nearly done. A waiter that yields is handed the lock
 * while it has no CPU, and then all who come later must wait too: a convoy.
 */
static bool is_for_lock(const struct sim_wait *wait)
{
    return wait->kind == SIM_WAIT_REMOTE ||
           (sim_call.event && (sim_call.event->kind == SIM_EVENT_SET_LOCK ||
                               sim_call.event->kind == SIM_EVENT_CLEAR_LOCK));
}

bool sim_yield_until_ready(const struct sim_wait *wait)
{
    /* The others are still being started, which is slow, and needs the CPU. */
    if (sim_self.oversubscribed && sim_call.event && sim_call.event->kind == SIM_EVENT_INIT)
        return false;
    if (!sim_self.oversubscribed)
        return spin(wait) || yield_for(wait, BARRIER_YIELDS, LONE_NS);
    if (is_for_lock(wait) && sim_self.cpus > 1 && sim_self.segment.header->map == SIM_MAP_WIDE &&
        spin(wait))
        return true;
    return wait->kind == SIM_WAIT_MEMORY ? yield_for(wait, MEMORY_YIELDS, LINGER_NS)
                                         : yield_for_barrier(wait);
}
