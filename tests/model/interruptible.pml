/*
 * An interruptible barrier (await in sim/sync/barrier.c), and then a collective that is announced
 * (sim/tools/check/agreement.c). The wait is interrupted if, and only if, a PE skipped the barrier.
 */
#define THREADS 3
#define WORDS 2
#define RELEASED 0
#define INDIVISIBLE_EVENTCOUNT
#include "memory.pml"

byte arrived; /* these change only by read-modify-writes, which are never buffered */
bool announced;

active [THREADS] proctype pe() {
    byte epoch;
    bool timed = false, over, was_first;
    if :: me == 0 && IS_SET(skipped_barrier)
       :: else ->
          d_step { arrived++; over = arrived == THREADS }
          if :: over -> notify(RELEASED)
             :: else ->
                do :: prepare_wait(RELEASED, epoch);
                      over = arrived == THREADS;
                      if :: over || announced -> break
                         :: else -> futex_wait(RELEASED, epoch, timed)
                      fi
                od;
                NEEDED(second_test, over = arrived == THREADS)
          fi;
          if :: IS_SET(skipped_barrier) -> assert(!over); goto report :: else -> assert(over) fi
    fi;
    d_step { fence(); was_first = !announced; announced = true }
    if :: was_first -> NEEDED(notify_on_announcing, notify(RELEASED)) :: else fi;
report: skip
}

STORE_BUFFERS
