#include "sim/sync/wait.h"

#include <sched.h>
#include <sys/single_threaded.h>
#include <unistd.h>

#include "sim/memory/page_tables.h"
#include "sim/pe/exit.h"
#include "sim/pe/hooks.h"
#include "sim/pe/singleton.h"
#include "sim/segment/eventcount.h"
#include "sim/sync/wait_record.h"
#include "sim/sync/yield.h"
#include "sim/util/size.h"

enum {
    QUICK_NAP_US = 100,
    SLOW_NAP_US = 20000,
    NAP_US_PER_PE = 2000, /* keeps a whole idle job's looking to about 1% of a CPU */
};

/* The next sleep's timeout; 0 is none. It starts short, and backs off, if nobody may notify. */
static uint32_t next_nap(const struct sim_wait *wait, uint32_t *backoff)
{
    if (wait->kind == SIM_WAIT_BARRIER)
        return 0;
    const size_t longest = size_max(SLOW_NAP_US, (size_t)sim_self.pes * NAP_US_PER_PE);
    if (wait->kind == SIM_WAIT_MEMORY && !sim_load(&sim_self.cores[0].raw_stores))
        return (uint32_t)longest;
    *backoff = (uint32_t)size_min(*backoff ? *backoff + *backoff / 2 : QUICK_NAP_US, longest);
    return *backoff;
}

/* A core has one range. Preparing to wait releases it, to the fence in sim_wake_watchers. */
void sim_wait_watch(const struct sim_wait *wait, bool only_waiter)
{
    if (wait->kind != SIM_WAIT_MEMORY)
        return;
    __atomic_store_n(&sim_self.core->watch_begin, only_waiter ? wait->watched : 0,
                     __ATOMIC_RELAXED);
    __atomic_store_n(&sim_self.core->watch_end,
                     only_waiter ? wait->watched + wait->watched_bytes : UINT64_MAX,
                     __ATOMIC_RELAXED);
}

/*
 * A put leaves out the notifier's fence, which would double its cost. So it can miss has_waiters
 * while its own store is still in its CPU's store buffer, where the waiter's test misses that too.
 * What makes this safe is the timeout: every sleep on memory has one, so a missed notification
 * delays the waiter by one nap, at most the larger of 20 ms and 2 ms for each PE. The pause before
 * each test only makes that rare. No false deadlock follows: a writer counts as waiting only once
 * it has published its own record, which releases its stores, and the probe comes after that.
 */
static void sleep_until_ready(const struct sim_wait *wait)
{
    sim_wait_watch(wait, __libc_single_threaded);
    struct sim_wait_record *const record = sim_wait_record_publish(wait->eventcount);
    uint32_t nap = 0, backoff = 0, last_probe = 0;
    for (;;) {
        const uint32_t epoch = sim_eventcount_prepare_wait(wait->eventcount);
        /* Pairs with sim_core_probe. Read first, so that the test is newer than the probe. */
        const uint32_t probe = sim_load(&sim_self.assignment->probe);
        if (probe != last_probe)
            sim_exit_if_asked();
        last_probe = probe;
        const bool answers = sim_wait_record_may_answer(record, probe);
        if (wait->kind == SIM_WAIT_MEMORY)
            sim_let_stores_land();
        if (wait->ready(wait->argument))
            break;
        sim_wait_record_answer(answers ? record : NULL, probe, nap);
        nap = next_nap(wait, &backoff);
        sim_futex_wait(&wait->eventcount->epoch, epoch, nap);
        if (wait->ready(wait->argument))
            break;
    }
    sim_wait_record_withdraw(record);
    if (wait->kind == SIM_WAIT_MEMORY && __libc_single_threaded) { /* nobody is left to wake */
        __atomic_store_n(&sim_self.core->watch_end, 0, __ATOMIC_RELAXED);
        __atomic_store_n(&wait->eventcount->has_waiters, 0, __ATOMIC_RELAXED);
    }
}

void sim_wait_slowly(const struct sim_wait *wait)
{
    sim_page_tables_review();
    if ((sim_self.hooked && sim_hooks_wait(wait)) || sim_yield_until_ready(wait))
        return;
    if (sim_self.ending) /* in an exit handler, for PEs that are being ended */
        sim_exit_now(sim_self.core->abort_status);
    sleep_until_ready(wait);
}

void (*sim_wait_slow_path)(const struct sim_wait *wait) = sim_wait_slowly;

void sim_wait(const struct sim_wait *wait)
{
    if (!wait->ready(wait->argument))
        sim_wait_slow_path(wait);
}

static bool try_lock(void *word)
{
    return sim_load(word) == 0 && sim_replace(word, 0, (uint32_t)sim_self.pe + 1);
}

void sim_wait_for_lock(uint32_t *word)
{
    sim_wait(SIM_OWN_WAIT(SIM_WAIT_REMOTE, try_lock, word));
}

void sim_idle(void)
{
    enum {
        CALLS_BEFORE_WATCHING = 256 /* a watcher is a process, which most programs are spared */
    };
    static SIM_THREAD_LOCAL unsigned calls;
    if (++calls == CALLS_BEFORE_WATCHING && !sim_self.daemon_pid && sim_self.checked)
        sim_singleton_watch();
    if (sim_self.hooked && sim_hooks_idle())
        return;
    if (sim_self.oversubscribed || calls % 64 == 0)
        sched_yield(); /* in an exit handler, this passes a seed's run token on */
}
