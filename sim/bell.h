/* Sleeping on, and ringing, words of the segment. */
#ifndef SIM_BELL_H
#define SIM_BELL_H

#include "sim/atomic.h"
#include "sim/segment.h"

/* Sleeps while *word is `seen`: until woken, a signal, or `microseconds` if that is not 0. */
void sim_futex_wait(const uint32_t *word, uint32_t seen, uint32_t microseconds);
void sim_futex_wake(const uint32_t *word);

/* Asks to be woken. Look at the condition once more, then sleep on `rings` with the result. */
uint32_t sim_bell_arm(struct sim_bell *bell);

/* Wakes every sleeper, whether or not the bell is armed. */
void sim_bell_wake(struct sim_bell *bell);

/* Misses no sleeper if a full fence or a read-modify-write made the change that it announces. */
static inline void sim_bell_ring(struct sim_bell *bell)
{
    if (__atomic_load_n(&bell->armed, __ATOMIC_SEQ_CST))
        sim_bell_wake(bell);
}

#endif
