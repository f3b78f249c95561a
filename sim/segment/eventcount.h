/* Sleeping on, and ringing, words of the segment. */
#ifndef SIM_SEGMENT_EVENTCOUNT_H
#define SIM_SEGMENT_EVENTCOUNT_H

#include "sim/segment/segment.h"
#include "sim/util/atomic.h"

/* Sleeps while *word is `seen`: until woken, a signal, or `microseconds` if that is not 0. */
void sim_futex_wait(const uint32_t *word, uint32_t seen, uint32_t microseconds);
void sim_futex_wake(const uint32_t *word);

/* Asks to be woken. Look at the condition once more, then sleep on `rings` with the result. */
uint32_t sim_eventcount_prepare_wait(struct sim_eventcount *eventcount);

/* Wakes every sleeper, whether or not the bell is armed. */
void sim_eventcount_wake_all(struct sim_eventcount *eventcount);

/* Misses no sleeper if a full fence or a read-modify-write made the change that it announces. */
static inline void sim_eventcount_notify(struct sim_eventcount *eventcount)
{
    if (__atomic_load_n(&eventcount->has_waiters, __ATOMIC_SEQ_CST))
        sim_eventcount_wake_all(eventcount);
}

#endif
