/*
 * The deadlock probe never reports a job that can go on, and reports one that cannot within four
 * idle ticks. PE 1 may leave out either of its puts. The puts are raw stores, which notify nobody.
 * Records are copied whole here, which wait_record.pml justifies. Threads that are blocked outside
 * the library are in blocked.pml.
 */
#define THREADS 3
#define WORDS 12
#define EVENTCOUNT(p) (6 * p)
#define FLAG(p) (6 * p + 2)
#define RECORD(p) (6 * p + 3) /* its serial while it is published, or 0 */
#define ANSWERED(p) (6 * p + 4)
#define PROBE(p) (6 * p + 5)
#define INDIVISIBLE_EVENTCOUNT
#include "memory.pml"

bool exited[2];
byte awaited[2], sent[2], idle_ticks;
#define IS_STUCK(p) (exited[p] || awaited[p] > sent[p])

inline put(p, n) { atomic { store(FLAG(p), n); sent[p] = n } }

inline wait_for(n) { /* sleep_until_ready */
    d_step { fence(); awaited[me] = n; memory[ANSWERED(me)] = memory[PROBE(me)] } /* sim_wait_record_publish */
    store(RECORD(me), n);
    do :: prepare_wait(EVENTCOUNT(me), epoch);
          probe = memory[PROBE(me)];
          if :: memory[FLAG(me)] >= n -> break :: else fi;
          if :: IS_SET(probe_read_last) -> probe = memory[PROBE(me)] :: else fi;
          atomic { store(ANSWERED(me), probe); probe = 0 } /* sim_wait_record_answer */
          futex_wait(EVENTCOUNT(me), epoch, timed)
    od;
    atomic { store(RECORD(me), 0); awaited[me] = 0; idle_ticks = 0; epoch = 0; probe = 0 }
}

active [2] proctype pe() {
    byte epoch, probe;
    bool timed = false;
    if :: me == 0 -> wait_for(1); put(1, 1); wait_for(2)
       :: else -> if :: put(0, 1) :: skip fi;
                  wait_for(1);
                  if :: put(0, 2) :: skip fi
    fi;
    d_step { fence(); exited[me] = true }
}

mtype = { MOVING, STILL, PROBED };

inline look_at(p) { /* look_at_waits */
    now = (exited[p] -> 0 : memory[RECORD(p)]);
    all_wait = all_wait && (exited[p] || now);
    same = same && (!now) == (!seen[p]);
    NEEDED(serials, same = same && now == seen[p]);
    NEEDED(answers, answered = answered && (!now || memory[ANSWERED(p)] == memory[PROBE(p)]));
    seen[p] = now; now = 0
}

inline wake_sleeper(p) {
    if :: memory[RECORD(p)] && !IS_SET(wake_of_sleepers) -> wake_all(EVENTCOUNT(p)) :: else fi
}

/* report_watch_tick: up to three times while PEs run, and then whenever nothing else can. */
active proctype daemon() {
    mtype stage = MOVING, next;
    byte early_ticks = 3, seen[2], now;
    bool same, answered, all_wait;
    do :: atomic {
              if :: early_ticks > 0 -> early_ticks--
                 :: timeout -> early_ticks = 0; idle_ticks++; assert(idle_ticks <= 4)
              fi;
              same = true; answered = true; all_wait = true;
              look_at(0)
          }
          atomic {
              look_at(1);
              if :: exited[0] && exited[1] -> break
                 :: stage == PROBED && all_wait && same && answered ->
                    assert(IS_STUCK(0) && IS_STUCK(1)); break
                 :: else
              fi;
              next = (!all_wait -> MOVING : (stage == MOVING || !same -> STILL : PROBED));
              now = stage == STILL && next == PROBED;
              stage = next; same = false; answered = false; all_wait = false;
              if :: stage == MOVING -> seen[0] = 0; seen[1] = 0 :: else fi
          }
          if :: now -> /* report_probe */
                memory[PROBE(0)]++; memory[PROBE(1)]++;
                atomic { wake_sleeper(0) }
                atomic { wake_sleeper(1); now = 0 }
             :: else
          fi
    od
}

STORE_BUFFERS
