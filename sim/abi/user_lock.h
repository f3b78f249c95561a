/*
 * The first 32 bits of a user's lock variable, which make a queue lock. Each PE's copy is its
 * place in the queue; the home's copy also names the queue's end. PEs are stored plus one.
 */
#ifndef SIM_ABI_USER_LOCK_H
#define SIM_ABI_USER_LOCK_H

enum {
    SIM_LOCK_HOME = 0,
    SIM_LOCK_TAIL_MASK = 0x1fff,
    SIM_LOCK_NEXT_SHIFT = 13,
    SIM_LOCK_NEXT_MASK = SIM_LOCK_TAIL_MASK << SIM_LOCK_NEXT_SHIFT,
    SIM_LOCK_HELD = 1 << 26,   /* this PE holds the lock */
    SIM_LOCK_QUEUED = 1 << 27, /* one of this PE's threads holds it or is in line */
};

#endif
