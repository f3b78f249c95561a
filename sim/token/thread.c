#include "sim/token/thread.h"

#include <errno.h>
#include <linux/futex.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sim/segment/chip.h"
#include "sim/token/signals.h"
#include "sim/token/watchdog.h"
#include "sim/util/atomic.h"
#include "sim/util/clock.h"

enum {
    /* A wait's own limit is a reading of the real clock, which a seed must not depend on. */
    TIMED_WAIT_CYCLES = SIM_CHIP_MEGAHERTZ * 1000 * 1000
};

SIM_THREAD_LOCAL struct sim_thread *sim_this_thread;

static LIST_HEAD(, sim_thread) parked; /* guarded by the scheduler's lock */
static uint32_t count;
static pthread_key_t at_thread_exit;
static SIM_THREAD_LOCAL bool runs_exit;

/* Threads that the library never saw show in the process's CPU time, even once they have ended. */
static struct {
    bool is_only; /* that has taken turns */
    clockid_t cpu_clock;
    uint64_t others_ns; /* before it began */
} first;

struct sim_thread *sim_thread_add(void)
{
    struct sim_thread *thread = calloc(1, sizeof *thread);
    if (thread) {
        sim_token_lock();
        thread->actor = sim_scheduler_add_thread(sim_scheduler, sim_token_client.segment->header,
                                                 sim_token_client.process);
        sim_token_unlock();
    }
    if (thread && thread->actor != SIM_SCHEDULER_NOBODY) {
        sim_add(&count, 1);
        __atomic_store_n(&first.is_only, false, __ATOMIC_RELAXED);
        return thread;
    }
    free(thread);
    sim_token_warn("has more threads than can take turns");
    return NULL;
}

void sim_thread_remove(struct sim_thread *thread)
{
    sim_token_lock();
    sim_scheduler->actors[thread->actor].state = SIM_ACTOR_NONE;
    sim_scheduler_note_change(sim_scheduler);
    sim_add(&count, UINT32_MAX);
    if (sim_token_is_held_by(thread))
        sim_token_pass(thread, true);
    else
        sim_token_unlock();
    if (!sim_signals_are_deferred()) /* ThreadSanitizer sees no order here, and would report it */
        free(thread);
}

bool sim_token_is_alone(void)
{
    return sim_thread_count() == 1;
}

uint32_t sim_thread_count(void)
{
    return sim_load(&count);
}

/* It keeps the token until the kernel has told whoever joins it; the watchdog sees to that. */
static void note_exit(void *argument)
{
    struct sim_thread *const thread = argument;
    if (!sim_scheduler)
        return;
    sim_token_call_out(); /* it may have been cancelled anywhere */
    if (!sim_token_enter())
        return;
    if (sim_token_client.deliver_all && count == 1)
        sim_token_client.deliver_all();
    sim_token_leave();
    sim_signals_stop_ticks(thread);
    sim_store(&thread->has_exited, true);
    sim_watchdog_alert();
}

void sim_thread_begin(struct sim_thread *thread)
{
    thread->id = gettid();
    pthread_getcpuclockid(pthread_self(), &thread->cpu_clock);
    pthread_setspecific(at_thread_exit, thread);
    sim_this_thread = thread;
    sim_signals_start_ticks(thread);
}

bool sim_thread_begin_first(uint32_t actor)
{
    struct sim_thread *const thread = calloc(1, sizeof *thread);
    const int error = thread ? pthread_key_create(&at_thread_exit, note_exit) : ENOMEM;
    if (error) {
        free(thread);
        errno = error;
        return false;
    }
    thread->actor = actor;
    count = 1;
    sim_signals_install();
    sim_thread_begin(thread);
    first.is_only = !sim_signals_are_deferred(); /* ThreadSanitizer has a thread of its own */
    first.cpu_clock = thread->cpu_clock;
    const uint64_t own_ns = sim_clock_ns(first.cpu_clock);
    first.others_ns = sim_clock_ns(CLOCK_PROCESS_CPUTIME_ID) - own_ns;
    return true;
}

/* Here and above, the order of the readings can only make the others' time seem shorter. */
static bool others_have_run(void)
{
    const uint64_t all_ns = sim_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    const uint64_t own_ns = sim_clock_ns(first.cpu_clock);
    return own_ns > 0 && all_ns > first.others_ns + own_ns + sim_watchdog_cpu_ns();
}

void sim_token_begin_exit(void)
{
    runs_exit = true;
    if (sim_scheduler && first.is_only && others_have_run())
        sim_token_warn("has a thread that did not start in its turn");
}

static bool could_return(const struct sim_futex_call *call)
{
    return sim_load(call->word) != call->value;
}

static void unpark(struct sim_thread *thread)
{
    LIST_REMOVE(thread, link);
    sim_scheduler->actors[thread->actor].state = SIM_ACTOR_READY;
    sim_scheduler->actors[thread->actor].deadline = 0;
    sim_store(&thread->is_parked, false);
    syscall(SYS_futex, &thread->is_parked, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
}

bool sim_threads_unpark(void)
{
    bool any = false;
    for (struct sim_thread *thread = LIST_FIRST(&parked), *next; thread; thread = next) {
        next = LIST_NEXT(thread, link);
        if (could_return(&thread->parked_in)) {
            unpark(thread);
            any = true;
        }
    }
    return any;
}

bool sim_thread_exits_alone(void)
{
    if (!runs_exit)
        return false;
    sim_token_lock();
    sim_threads_unpark();
    uint32_t awake = sim_thread_count();
    for (struct sim_thread *thread = LIST_FIRST(&parked); thread; thread = LIST_NEXT(thread, link))
        awake--;
    sim_token_unlock();
    return awake == 1;
}

bool sim_threads_are_parked(void)
{
    return __atomic_load_n(&LIST_FIRST(&parked), __ATOMIC_RELAXED) != NULL;
}

static void unpark_self(void *thread)
{
    sim_token_lock();
    if (((struct sim_thread *)thread)->is_parked)
        unpark(thread);
    sim_token_unlock();
}

/* Untimed, it waits on a private futex as the program did, which is what a deadlock looks like. */
static void await_unparking(struct sim_thread *thread)
{
    pthread_cleanup_push(unpark_self, thread);
    while (!thread->parked_in.is_timed && sim_load(&thread->is_parked))
        syscall(SYS_futex, &thread->is_parked, FUTEX_WAIT_PRIVATE, true, NULL, NULL, 0);
    sim_token_await(false);
    if (thread->is_parked)
        sim_token_warn("waits for another thread with a time limit");
    pthread_cleanup_pop(true);
}

void sim_thread_park(const struct sim_futex_call *call)
{
    struct sim_thread *const thread = sim_this_thread;
    struct sim_actor *const actor = sim_token_actor();
    if (sim_token_client.deliver_all && count == 1)
        sim_token_client.deliver_all(); /* no other thread of the process would */
    sim_token_lock();
    sim_scheduler_step(sim_scheduler, thread->actor, thread->actor);
    actor->state = SIM_ACTOR_ASLEEP;
    actor->deadline = call->is_timed ? actor->time + TIMED_WAIT_CYCLES : 0;
    thread->parked_in = *call;
    thread->is_parked = true;
    LIST_INSERT_HEAD(&parked, thread, link);
    sim_token_pass(thread, true);
    await_unparking(thread);
}
