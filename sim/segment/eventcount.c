#include "sim/segment/eventcount.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

void sim_futex_wait(const uint32_t *word, uint32_t seen, uint32_t microseconds)
{
    /* SYS_futex takes two longs, whatever the C library's timespec is. */
    const long timeout[2] = {(long)(microseconds / 1000000), (long)(microseconds % 1000000) * 1000};
    const int saved = errno;
    syscall(SYS_futex, word, FUTEX_WAIT, seen, microseconds ? timeout : NULL, NULL, 0);
    errno = saved;
}

void sim_futex_wake(const uint32_t *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}

uint32_t sim_eventcount_prepare_wait(struct sim_eventcount *eventcount)
{
    /* Pairs with the addition below: who reads the new epoch sees all that was done before it. */
    const uint32_t epoch = sim_load(&eventcount->epoch);
    sim_store(&eventcount->has_waiters, 1); /* releases the range that sim_wait_watch stored */
    /* Pairs with the notifier's fence. Keeps the caller's test from overtaking the store. */
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    return epoch;
}

void sim_eventcount_wake_all(struct sim_eventcount *eventcount)
{
    /* Cleared first, so that a waiter whose flag this erases sees the epoch change. */
    sim_store(&eventcount->has_waiters, 0);
    sim_add(&eventcount->epoch, 1);
    sim_futex_wake(&eventcount->epoch);
}
