/*
 * A put has no fence between its store and its look at has_waiters, so it can miss a waiter.
 * Either of two things makes up for that. The waiter spins until other CPUs' stores have surely
 * left their buffers (sim_let_stores_land); and in case that was too short, its sleep is timed.
 */
#define THREADS 2
#define WORDS 3
#define EVENTCOUNT 0
#define FLAG 2
#include "memory.pml"

active proctype waiter() { /* sleep_until_ready, for SIM_WAIT_MEMORY */
    byte epoch, flag;
    bool timed;
    do :: prepare_wait(EVENTCOUNT, epoch);
          if :: IS_SET(short_spin) -> NEEDED(timed_sleep, timed = true)
             :: else -> NEEDED(spin_for_stores, buffer[1].count == 0)
          fi;
          load(FLAG, flag);
          if :: flag == 2 -> break :: else -> futex_wait(EVENTCOUNT, epoch, timed) fi
    od
}

active proctype putter() {
    byte value;
    for (value : 1 .. 2) { store(FLAG, value); notify(EVENTCOUNT) }
}

STORE_BUFFERS
