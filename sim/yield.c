#include "sim/yield.h"

#include <sched.h>
#include <time.h>

enum {
    STORE_NS = 400,

    /* With a CPU for each core, where a yield is only a slower spin. */
    MOST_SPINS = 256,
    LONE_NS = 100000,

    /* Without. Each yield is a round of the other cores on this CPU. */
    MEETING_YIELDS = 16,
    MEMORY_YIELDS = 3,
    MOST_MISSES = 6, /* after n waits in a row that yielding did not end, 2^n - 1 go without */

    /* A yield that takes longer than this gave a time slice away. */
    SLOW_NS = 700000,
    SLOW_NS_PER_CORE = 15000,
    SLOW_STRIKE = 8, /* a quick yield takes 1 off */
    MOST_STRIKES = 3 * SLOW_STRIKE,
    LONGEST_BAN_NS = 100000000,
};

static SIM_THREAD_LOCAL struct {
    uint64_t banned_until;
    uint8_t strikes, misses, skips, wasted_spins;
} history;

static uint64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static void relax(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#endif
}

void sim_let_stores_land(void)
{
    for (const uint64_t end = now_ns() + STORE_NS; now_ns() < end;)
        relax();
}

/* Less and less, while it is in vain: the awaited core may be in line for this very CPU. */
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

/* Yields once, and moves *now on. False if it was slow. */
static bool yield_quickly(uint64_t *now)
{
    const uint64_t before = *now;
    sched_yield();
    *now = now_ns();
    const uint64_t took = *now - before;
    if (took < SLOW_NS + (uint64_t)sim_self.pes * SLOW_NS_PER_CORE / sim_self.cpus) {
        history.strikes -= history.strikes > 0;
        return true;
    }
    if (history.strikes < MOST_STRIKES)
        history.strikes += SLOW_STRIKE;
    else
        history.banned_until = *now + (took < LONGEST_BAN_NS / 16 ? took * 16 : LONGEST_BAN_NS);
    return false;
}

static bool yield_for(const struct sim_wait *wait, int yields, uint64_t most_ns)
{
    const uint64_t start = now_ns();
    for (uint64_t now = start;
         yields-- > 0 && now >= history.banned_until && now - start < most_ns;) {
        const bool quick = yield_quickly(&now);
        if (wait->ready(wait->argument))
            return true;
        if (!quick)
            break;
    }
    return false;
}

/* A chain of hand-offs, as in a ring or a lock's queue, goes faster if only the next core wakes. */
static bool yield_for_memory(const struct sim_wait *wait)
{
    if (history.skips > 0) {
        history.skips--;
        return false;
    }
    const bool ready = yield_for(wait, MEMORY_YIELDS, UINT64_MAX);
    history.misses = ready ? 0 : history.misses + (history.misses < MOST_MISSES);
    history.skips = (uint8_t)((1 << history.misses) - 1);
    return ready;
}

bool sim_yield_until_ready(const struct sim_wait *wait)
{
    if (!sim_self.crowded)
        return spin(wait) || yield_for(wait, INT32_MAX, LONE_NS);
    if (wait->kind == SIM_WAIT_MEMORY)
        return yield_for_memory(wait);
    return yield_for(wait, MEETING_YIELDS, UINT64_MAX);
}
