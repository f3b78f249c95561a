/*
 * Shared memory with a store buffer for each thread. A store may be overtaken by the thread's
 * later loads, as on x86, and by its later stores to other words, as on Arm. Loads stay in order,
 * so acquire fences are not checked. A model defines THREADS and WORDS, and runs `me` as its _pid.
 */
#define DEPTH 3
#define me _pid

/* models.test names variants in $VARIANT: each drops one fence or step, and must then fail. */
#define NEEDED(name, statement) atomic { if :: IS_SET(name) :: else -> statement fi }
#define RELEASE(name, w, v) if :: IS_SET(name) -> store_relaxed(w, v) :: else -> store(w, v) fi
#define IS_SET(name) c_expr { (strstr)((getenv)("VARIANT"), #name) } /* spin refuses f(x) */

typedef Buffer { byte count, word[DEPTH], value[DEPTH]; bool ordered[DEPTH] }
Buffer buffer[THREADS];
byte memory[WORDS];
byte asleep_on[THREADS]; /* a word + 1 */
hidden byte k;

inline push(w, v, is_ordered) {
    d_step {
        buffer[me].count < DEPTH;
        k = buffer[me].count;
        buffer[me].word[k] = w; buffer[me].value[k] = v; buffer[me].ordered[k] = is_ordered;
        buffer[me].count++
    }
}
inline store_relaxed(w, v) { push(w, v, false) }
inline store(w, v) { push(w, v, true) } /* sim_store: a release, which overtakes no store */
inline fence() { buffer[me].count == 0 }

inline load(w, result) {
    d_step {
        result = memory[w];
        for (k : 0 .. DEPTH - 1) {
            if :: k < buffer[me].count && buffer[me].word[k] == w -> result = buffer[me].value[k]
               :: else
            fi
        }
        skip
    }
}

inline futex_wait(w, seen, may_time_out) {
    d_step { fence(); asleep_on[me] = (memory[w] == seen -> w + 1 : 0); seen = 0 }
    if :: asleep_on[me] == 0
       :: d_step { may_time_out; asleep_on[me] = 0; may_time_out = false }
    fi
}

inline futex_wake(w) {
    d_step {
        for (k : 0 .. THREADS - 1) { asleep_on[k] = (asleep_on[k] == w + 1 -> 0 : asleep_on[k]) }
        skip
    }
}

/* sim/segment/eventcount.[ch]. An eventcount is two words: the epoch, then has_waiters. */
#ifdef INDIVISIBLE_EVENTCOUNT /* for larger models: eventcount.pml checks the single steps */
inline prepare_wait(eventcount, epoch) {
    d_step { fence(); epoch = memory[eventcount]; memory[eventcount + 1] = 1 }
}

inline wake_all(eventcount) {
    d_step { fence(); memory[eventcount + 1] = 0; memory[eventcount]++; futex_wake(eventcount) }
}
#else
inline prepare_wait(eventcount, epoch) {
    load(eventcount, epoch);
    store(eventcount + 1, 1);
    NEEDED(fence_in_prepare_wait, fence())
}

inline wake_all(eventcount) {
    store(eventcount + 1, 0);
    NEEDED(fence_in_wake_all, fence()); /* that of sim_add */
    memory[eventcount]++;
    futex_wake(eventcount)
}
#endif

inline notify(eventcount) {
    if :: memory[eventcount + 1] -> wake_all(eventcount) :: else fi
}

#define B buffer[thread]
#define MAY_LEAVE(i) (i < B.count && (i == 0 || !B.ordered[i] && B.word[i] != B.word[0] && \
                                                (i == 1 || B.word[i] != B.word[1])))
inline commit(i) {
    memory[B.word[i]] = B.value[i];
    for (k : i .. DEPTH - 2) {
        B.word[k] = B.word[k + 1]; B.value[k] = B.value[k + 1]; B.ordered[k] = B.ordered[k + 1]
    }
    B.word[DEPTH - 1] = 0; B.value[DEPTH - 1] = 0; B.ordered[DEPTH - 1] = false;
    B.count--
}

/* A model ends with this, so that its own threads have the first _pids. */
#define STORE_BUFFERS \
    active [THREADS] proctype store_buffer() { \
        byte thread = _pid - THREADS; \
    end: do :: d_step { MAY_LEAVE(0); commit(0) } \
            :: d_step { MAY_LEAVE(1); commit(1) } \
            :: d_step { MAY_LEAVE(2); commit(2) } \
         od \
    }
