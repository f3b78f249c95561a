/* The eventcount loses no wake-up: two threads wait for a word that a third sets to 1, then 2. */
#define THREADS 3
#define WORDS 3
#define EVENTCOUNT 0
#define FLAG 2
#include "memory.pml"

active [2] proctype waiter() { /* sleep_until_ready, with no time limit */
    byte epoch, flag;
    bool timed = false;
    do :: prepare_wait(EVENTCOUNT, epoch);
          load(FLAG, flag);
          if :: flag > me -> break :: else -> futex_wait(EVENTCOUNT, epoch, timed) fi
    od
}

active proctype notifier() {
    byte value;
    for (value : 1 .. 2) {
        store(FLAG, value);
        NEEDED(fence_before_notify, fence());
        notify(EVENTCOUNT)
    }
}

STORE_BUFFERS
