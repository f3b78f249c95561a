#include "sim/token/watchdog.h"

#include <errno.h>
#include <linux/futex.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sim/segment/eventcount.h"
#include "sim/token/signals.h"
#include "sim/util/clock.h"
#include "sim/util/proc.h"
#include "sim/util/size.h"

enum {
    /* Long, as a thread may be computing, and the first stall ends repeatability. */
    FIRST_TIMEOUT_US = 1000000,
    LATER_TIMEOUT_US = 1000,
    SLOW_TICK_US = 20000,
    QUICK_TICK_US = 20, /* the first after the token comes to one of several threads */
    /* A thread that computes keeps its CPU for longer than this, however busy the machine is. */
    SHORT_TURN_US = 400,
    /* The quick ticks cut some turns short, and the thread may then wait long for a CPU. */
    FEWEST_FIRST_TURNS = 64,
    FEWEST_LATER_TURNS = 2,
    CLOCK_KIND_BITS = 3,
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; /* keeps a thread outside the library */
static clockid_t own_clock;
static struct sim_thread *followed;
static uint32_t arrivals; /* of the token */
static struct sim_eventcount token_taken, alerted;

/* A thread's time outside the library, since it last left or was traced. */
struct absence {
    uint32_t crossings, traced;
    uint64_t cpu_us; /* when it was first seen */
    uint64_t turns;  /* how often it had left a CPU at the next tick, plus 1 */
    uint64_t asleep_us, runnable_us;
};

/*
 * Adds a tick, and returns how long the absence counts for. Waiting for a CPU does not count, or a
 * busy machine would change the run. But a thread that polls with a system call that yields gets
 * next to no CPU time there, so one that takes only short turns is waiting by choice,
 * unless a trace has shown that it makes no such call.
 */
static uint64_t extend(struct absence *absence, const struct sim_thread *thread, uint32_t tick_us)
{
    const struct sim_proc_status status = sim_proc_status(thread->id);
    const char state = status.state;
    if (!absence->turns)
        absence->turns = status.switches + 1;
    if (sim_token_output_is_relayed()) {
        absence->asleep_us += state == 'S' || !state ? tick_us : 0;
        absence->runnable_us += state == 'R' ? tick_us : 0;
    }
    const uint64_t used_us = sim_thread_cpu_us(thread); /* 0 if it has just exited */
    const uint64_t cpu_us = used_us > absence->cpu_us ? used_us - absence->cpu_us : 0;
    const int64_t turns = (int64_t)(status.switches + 1 - absence->turns);
    const int64_t fewest =
        sim_load(&sim_scheduler->stalls) ? FEWEST_LATER_TURNS : FEWEST_FIRST_TURNS;
    const bool yields = turns >= fewest && cpu_us < (uint64_t)turns * SHORT_TURN_US &&
                        sim_load(&thread->busy_at) != absence->crossings && !status.tracer;
    return absence->asleep_us +
           (yields && absence->runnable_us > cpu_us ? absence->runnable_us : cpu_us);
}

static bool is_wanted(const struct sim_thread *holder)
{
    bool wanted = sim_token_client.has_pending && sim_token_client.has_pending();
    sim_token_lock();
    sim_threads_unpark();
    for (uint32_t i = 0; i < sim_scheduler->used && !wanted; i++) {
        const struct sim_actor *const actor = &sim_scheduler->actors[i];
        wanted = i != holder->actor &&
                 (actor->state == SIM_ACTOR_READY || actor->state == SIM_ACTOR_BLOCKED ||
                  actor->state == SIM_ACTOR_LOADED ||
                  (actor->state == SIM_ACTOR_ASLEEP && actor->deadline));
    }
    sim_token_unlock();
    return wanted;
}

static void unschedule(struct sim_thread *thread, uint32_t crossings)
{
    pthread_mutex_lock(&mutex);
    if (sim_load(&thread->crossings) == crossings && sim_watchdog_follows(thread) &&
        is_wanted(thread)) {
        sim_token_warn("polls, waits or computes for long outside the library");
        if (sim_token_client.deliver_all)
            sim_token_client.deliver_all();
        sim_token_lock();
        sim_scheduler->actors[thread->actor].state = SIM_ACTOR_UNSCHEDULED;
        sim_scheduler->steps++;
        sim_token_pass(thread, true);
    }
    pthread_mutex_unlock(&mutex);
}

/* The library's own sleeps are on the segment: for the token, the daemon or a start gate. */
static bool is_in_segment(uintptr_t address)
{
    const struct sim_header *const header = sim_token_client.segment->header;
    return address - (uintptr_t)header < header->control_bytes ||
           address - (uintptr_t)sim_scheduler < sizeof *sim_scheduler;
}

/* /proc gives the call's number, six arguments, the stack pointer and the program counter. */
static bool sleeps_in_futex(const struct sim_thread *thread, struct sim_futex_call *call)
{
    enum {
        NUMBER,
        WORD,
        OPERATION,
        VALUE,
        TIMEOUT,
        RESUMES_AT = 8,
        FIELDS
    };
    char text[256];
    snprintf(text, sizeof text, "task/%d/syscall", (int)thread->id);
    const int fd = sim_proc_open(SIM_PROC_SELF, text);
    const ssize_t size = fd < 0 ? 0 : read(fd, text, sizeof text - 1);
    if (fd >= 0)
        close(fd);
    text[size > 0 ? size : 0] = '\0';
    uint64_t fields[FIELDS];
    char *rest = text;
    for (size_t i = 0; i < FIELDS; i++)
        fields[i] = strtoull(rest, &rest, 0);
    const uint32_t operation = (uint32_t)fields[OPERATION] & (uint32_t)FUTEX_CMD_MASK;
    *call =
        (struct sim_futex_call){(const uint32_t *)(uintptr_t)fields[WORD], (uint32_t)fields[VALUE],
                                (uintptr_t)fields[TIMEOUT] != 0, (uintptr_t)fields[RESUMES_AT]};
    return fields[NUMBER] == SYS_futex &&
           (operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET) &&
           !is_in_segment((uintptr_t)call->word) && call->word != &thread->is_parked &&
           (uintptr_t)call->word - (uintptr_t)&mutex >= sizeof mutex;
}

static bool is_gone(const struct sim_thread *thread)
{
    const char state = sim_proc_status(thread->id).state;
    return state == '\0' || state == 'Z' || state == 'X';
}

/* Only another process, or a thread out of turn, can end a wait while no thread here runs. */
static void look_at_parked(void)
{
    if (!sim_threads_are_parked())
        return;
    sim_token_lock();
    const uint32_t holder = sim_load(&sim_scheduler->holder);
    const bool is_here = holder != SIM_SCHEDULER_NOBODY &&
                         sim_scheduler->actors[holder].process == sim_token_client.process;
    const bool any = !is_here && sim_threads_unpark();
    if (any && holder == SIM_SCHEDULER_NOBODY)
        sim_token_pass(NULL, true);
    else
        sim_token_unlock();
    if (any)
        sim_token_warn("has a thread that was woken from outside");
}

static struct sim_thread *await_holder(void)
{
    for (;;) {
        const uint32_t epoch = sim_eventcount_prepare_wait(&token_taken);
        struct sim_thread *const thread = __atomic_load_n(&followed, __ATOMIC_SEQ_CST);
        if (thread) {
            sim_store(&token_taken.has_waiters, 0);
            return thread;
        }
        sim_futex_wait(&token_taken.epoch, epoch, sim_threads_are_parked() ? SLOW_TICK_US : 0);
        look_at_parked();
    }
}

/* Until the token leaves that thread. False once the process's last has exited. */
static bool watch(struct sim_thread *thread)
{
    const uint32_t arrival = sim_load(&arrivals);
    struct absence absence = {0};
    for (uint32_t watched_us = 0;;) {
        const uint32_t epoch = sim_eventcount_prepare_wait(&alerted);
        const bool has_stalled = sim_load(&sim_scheduler->stalls) != 0;
        const uint32_t slowest = has_stalled ? LATER_TIMEOUT_US : SLOW_TICK_US;
        const bool is_quick = sim_thread_count() > 1 || sim_load(&thread->has_exited);
        const uint32_t tick =
            is_quick ? (uint32_t)size_min(QUICK_TICK_US + watched_us / 4, slowest) : slowest;
        sim_futex_wait(&alerted.epoch, epoch, tick);
        watched_us = (uint32_t)size_min(watched_us + tick, 4 * SLOW_TICK_US);
        if (!sim_watchdog_follows(thread) || arrival != sim_load(&arrivals))
            return true;
        struct sim_futex_call call;
        const uint32_t crossings = sim_load(&thread->crossings), traced = sim_load(&thread->traced);
        if (sim_load(&thread->has_exited) && is_gone(thread)) {
            if (sim_token_is_alone())
                return false;
            sim_thread_remove(thread);
            return true;
        }
        if (!__atomic_load_n(&thread->found_in.word, __ATOMIC_ACQUIRE) &&
            sleeps_in_futex(thread, &call) && sim_watchdog_follows(thread))
            sim_signals_park(thread, &call);
        if (crossings != absence.crossings || crossings % 2 == 0 || traced != absence.traced ||
            (sim_token_client.is_ending && sim_token_client.is_ending()))
            absence = (struct absence){crossings, traced, sim_thread_cpu_us(thread), 0, 0, 0};
        else if (extend(&absence, thread, tick) >=
                 (has_stalled ? LATER_TIMEOUT_US : FIRST_TIMEOUT_US))
            unschedule(thread, crossings);
    }
}

/* After pthread_exit in main, the last thread to end is this one, which then runs `exit`. */
static void *run(void *unused)
{
    uint32_t *const own_id = sim_token_client.library_thread;
    sim_token_quit();
    prctl(PR_SET_NAME, "epimesh-seed");
    prctl(PR_SET_TIMERSLACK, 1000); /* nanoseconds */
    while (watch(await_holder()))
        continue;
    /* Static, since LeakSanitizer no longer reads a thread's own storage when that thread exits. */
    static struct sim_thread *volatile last_thread;
    last_thread = followed;
    sim_token_inherit(last_thread);
    if (own_id)
        sim_store(own_id, 0); /* first, or the daemon counts too few threads */
    return unused;
}

bool sim_watchdog_start(void)
{
    pthread_t watchdog;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int error = pthread_create(&watchdog, NULL, run, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = error;
    if (error)
        return false;
    /* Linux names a thread's clock by its id, so there is no need to wait until it has run. */
    pthread_getcpuclockid(watchdog, &own_clock);
    if (sim_token_client.library_thread)
        sim_store(sim_token_client.library_thread, ~(uint32_t)own_clock >> CLOCK_KIND_BITS);
    return true;
}

uint64_t sim_watchdog_cpu_ns(void)
{
    return sim_clock_ns(own_clock);
}

void sim_watchdog_alert(void)
{
    sim_eventcount_wake_all(&alerted);
}

void sim_watchdog_follow(struct sim_thread *thread)
{
    if (thread == __atomic_load_n(&followed, __ATOMIC_RELAXED))
        return;
    if (thread)
        sim_add(&arrivals, 1);
    __atomic_store_n(&followed, thread, __ATOMIC_SEQ_CST);
    if (thread)
        sim_eventcount_notify(&token_taken);
    if (thread && sim_thread_count() > 1)
        sim_eventcount_notify(&alerted);
}

bool sim_watchdog_follows(const struct sim_thread *thread)
{
    return __atomic_load_n(&followed, __ATOMIC_SEQ_CST) == thread;
}

void sim_watchdog_enter_library(struct sim_thread *thread)
{
    pthread_mutex_lock(&mutex);
    sim_store(&thread->crossings, (thread->crossings + 1) & ~UINT32_C(1));
    pthread_mutex_unlock(&mutex);
}

void sim_watchdog_leave_library(struct sim_thread *thread)
{
    sim_store(&thread->crossings, thread->crossings | 1);
}
