/*
 * The central barrier of sim/sync/barrier.c, for two rounds. Nobody hangs, nobody
 * leaves early, exactly one PE does a round's work, and a broadcast delivers its own round's data.
 * The pool of barriers is left out.
 */
#define THREADS 3
#define ROUND 8 /* the counter is round * ROUND + the weights of those who have arrived */
#define COUNTER 0
#define DELEGATED 1
#define RELEASED 2 /* eventcounts */
#define DELEGATE_NEEDED 4
#define HALVES 6 /* of the bounce buffer, which here also take the workers' results */
#define WORDS 8
#define INDIVISIBLE_EVENTCOUNT
#include "memory.pml"

/* The variants choose the rounds. A broadcast is a plain barrier with a copy on each side. */
#define ELECTS(round) (round == 0 && IS_SET(elect_1st) || round == 1 && IS_SET(elect_2nd))
byte arrived[2], workers[2];

inline arrive(expected) {
    atomic {
        if :: IS_SET(release_to_arrive) :: else -> fence() fi;
        assert(memory[COUNTER] / ROUND == round);
        memory[COUNTER] = memory[COUNTER] + (me == 0 -> ROUND - (expected - 1) : 1);
        missing = (round + 1) * ROUND - memory[COUNTER];
        arrived[round]++
    }
}

/* Sleeps until the round is over, or with `is_delegate` until the work is delegated. */
inline await(eventcount, is_delegate) {
    do :: prepare_wait(eventcount, epoch);
          if :: atomic { memory[COUNTER] / ROUND != round -> epoch = 0; break }
             :: else ->
                if :: atomic { is_delegate && memory[DELEGATED] -> epoch = 0; break }
                   :: else -> futex_wait(eventcount, epoch, timed)
                fi
          fi
    od
}

inline barrier() { /* sim_barrier_wait */
    arrive(THREADS);
    if :: missing == 0 -> notify(RELEASED) :: d_step { missing > 0; missing = 0 } await(RELEASED, false) fi
}

inline work() { /* the work, then sim_barrier_release, which is the round's last arrival */
    atomic { assert(arrived[round] == THREADS); workers[round]++; store_relaxed(HALVES + round, 9) }
    store(DELEGATED, 0);
    atomic { NEEDED(release_to_release, fence()); memory[COUNTER]++ }
    notify(RELEASED);
    NEEDED(notify_of_first_pe, notify(DELEGATE_NEEDED))
}

active [THREADS] proctype pe() {
    byte round, missing, epoch, x, half;
    bool timed = false;
    for (round : 0 .. 1) {
        if :: !ELECTS(round) -> /* sim_barrier_bounce_buffer */
              NEEDED(second_half, half = memory[COUNTER] / ROUND % 2);
              if :: me == round -> store_relaxed(HALVES + half, 1 + round) :: else fi;
              barrier();
              atomic { load(HALVES + half, x); assert(x == 1 + round); x = 0; half = 0 }
           :: else -> /* sim_barrier_elect */
              arrive(THREADS + 1);
              if :: missing == 1 && (me == 0 || !IS_SET(delegate)) -> missing = 0; work()
                 :: else ->
                    if :: missing == 1 -> memory[DELEGATED]++; notify(DELEGATE_NEEDED)
                       :: else
                    fi;
                    missing = 0;
                    await((me == 0 -> DELEGATE_NEEDED : RELEASED), me == 0);
                    if :: memory[COUNTER] / ROUND == round -> work() :: else fi
              fi;
              atomic { load(HALVES + round, x); assert(x == 9 && workers[round] == 1); x = 0 }
        fi;
        assert(arrived[round] == THREADS)
    }
}

STORE_BUFFERS
