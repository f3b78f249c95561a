/*
 * The threads of this process that take turns, for the files of this folder.
 *
 * Every library of threads ends its waits in a futex, and libgomp calls on those directly. So that
 * is where a thread gives up the token: the watchdog finds the holder asleep there, and signals it.
 * The handler *parks* it until the futex's word has changed, and the system call then starts again.
 * To the program, the thread was merely slow to make that call.
 */
#ifndef SIM_TOKEN_THREAD_H
#define SIM_TOKEN_THREAD_H

#include <pthread.h>
#include <sys/queue.h>

#include "sim/token/run_token.h"
#include "sim/util/attributes.h"

struct sim_futex_call {
    const uint32_t *word; /* null for none */
    uint32_t value;
    bool is_timed;
    uintptr_t resumes_at;
};

struct sim_thread {
    uint32_t actor;
    pid_t id;
    clockid_t cpu_clock;
    timer_t timer;
    bool has_timer;
    uint32_t crossings; /* counts entries to and exits from the library: odd outside it */
    uint32_t traced;    /* counts single steps, whose time is not the program's */
    uint32_t busy_at;   /* `crossings` when a whole trace last showed no system call */
    uint32_t has_exited;

    struct sim_futex_call found_in; /* by the watchdog, for the signal's handler */
    struct sim_futex_call parked_in;
    uint32_t is_parked;
    LIST_ENTRY(sim_thread) link; /* among the parked */
};

/* Null in one that takes no turns, or has not yet. */
extern SIM_THREAD_LOCAL struct sim_thread *sim_this_thread;

/* Adds an actor for a thread that is about to start. Null, with a note, if there is no room. */
struct sim_thread *sim_thread_add(void);
void sim_thread_remove(struct sim_thread *thread);

/* In the thread itself. The first is the actor that the scheduler has for the process. */
void sim_thread_begin(struct sim_thread *thread);
bool sim_thread_begin_first(uint32_t actor);

/* How many have begun, and have not been removed. */
uint32_t sim_thread_count(void);

/*
 * Whether this one is in `exit`, and no other can run. Its yields then wait for something outside
 * the job, such as a search for leaks, and their number must not affect the run.
 */
bool sim_thread_exits_alone(void);

/* For the handler: gives the token up until that call could return. */
void sim_thread_park(const struct sim_futex_call *call);

/* With the scheduler locked: readies the parked threads whose words have changed. Whether any. */
bool sim_threads_unpark(void);
bool sim_threads_are_parked(void);

/* run_token.c. `sim_token_pass` needs the scheduler locked, and unlocks it. */
void sim_token_lock(void);
void sim_token_unlock(void);
void sim_token_pass(const struct sim_thread *holder, bool advances);
void sim_token_await(bool looks_when_idle);
void sim_token_inherit(struct sim_thread *thread); /* this thread goes on as one that has exited */
bool sim_token_is_in_program(void);                /* it takes turns, and is outside the library */
bool sim_token_is_held_by(const struct sim_thread *thread);

/* Whether the daemon has read all that this process wrote. */
bool sim_token_output_is_relayed(void);

#endif
