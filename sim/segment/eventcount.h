/*
 * An eventcount: a condition variable with no mutex, on a futex in the segment.
 *
 *   waiter                                 notifier
 *     read epoch                             make the condition true
 *     set has_waiters                        full fence, or a read-modify-write did the above
 *     full fence                             if has_waiters is set:
 *     if the condition is false:               clear it
 *       sleep while epoch is as read           raise epoch, and wake every sleeper
 *
 * No wake-up is lost. The two fences pair: either the waiter sees the condition, or the notifier
 * sees has_waiters. If a second notifier has cleared it meanwhile, that one raises epoch after the
 * waiter read it, so the waiter starts again. has_waiters goes from 0 to 1 only in a waiter and
 * back only in a notifier, or in the only thread that can wait; epoch only grows.
 */
#ifndef SIM_SEGMENT_EVENTCOUNT_H
#define SIM_SEGMENT_EVENTCOUNT_H

#include "sim/segment/segment.h"
#include "sim/util/atomic.h"

/* Sleeps while *word is `seen`: until woken, a signal, or `microseconds` if that is not 0. */
void sim_futex_wait(const uint32_t *word, uint32_t seen, uint32_t microseconds);
void sim_futex_wake(const uint32_t *word);

/* Returns the epoch. Test the condition after this, and if it is false, sleep on that epoch. */
uint32_t sim_eventcount_prepare_wait(struct sim_eventcount *eventcount);

/* Wakes every sleeper, whether or not has_waiters is set. */
void sim_eventcount_wake_all(struct sim_eventcount *eventcount);

/* The change must be a sequentially consistent store or sim_add, or be followed by a full fence. */
static inline void sim_eventcount_notify(struct sim_eventcount *eventcount)
{
    if (__atomic_load_n(&eventcount->has_waiters, __ATOMIC_SEQ_CST))
        sim_eventcount_wake_all(eventcount);
}

#endif
