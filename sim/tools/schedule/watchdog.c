#include "sim/tools/schedule/watchdog.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "sim/pe/report.h"
#include "sim/pe/self.h"
#include "sim/segment/eventcount.h"
#include "sim/tools/schedule/pending.h"
#include "sim/tools/schedule/run_token.h"
#include "sim/util/proc.h"

enum {
    /* Long, as computing looks like polling and the first stall ends repeatability. */
    FIRST_TIMEOUT_US = 500000,
    FIRST_TICK_US = 20000,
    LATER_TIMEOUT_US = 1000,
    LATER_TICK_US = 1000,
    MOST_STALLS = 64, /* after that, scheduling only slows the program down */
    /* A thread that computes keeps its CPU for longer than this, however busy the machine is. */
    SHORT_TURN_US = 400,
    FEWEST_TURNS = 2,
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static uint32_t crossings; /* counts entries to and exits from the library: odd outside it */
static struct sim_eventcount token_taken;
static clockid_t main_clock;
static pthread_t watchdog;
static uint32_t main_ended;

struct usage {
    uint64_t cpu_us;
    uint64_t turns; /* how often it has left a CPU */
};

/* The main thread's time outside the library, since it last left. */
struct absence {
    struct usage at_start;
    uint64_t asleep_us, runnable_us;
};

static uint64_t turns_of(int who)
{
    struct rusage usage = {0};
    getrusage(who, &usage);
    return (uint64_t)usage.ru_nvcsw + (uint64_t)usage.ru_nivcsw;
}

static struct usage main_usage(void)
{
    struct timespec used = {0};
    clock_gettime(main_clock, &used);
    const uint64_t own_turns = turns_of(RUSAGE_THREAD);
    return (struct usage){(uint64_t)used.tv_sec * 1000000 + (uint64_t)used.tv_nsec / 1000,
                          turns_of(RUSAGE_SELF) - own_turns};
}

/*
 * Adds a tick, and returns how long the absence counts for. Waiting for a CPU does not count, or a
 * busy machine would change the run. But a thread that polls with sched_yield gets next to no CPU
 * time there, so one that takes only short turns is waiting by choice.
 */
static uint64_t extend(struct absence *absence, uint32_t tick_us)
{
    const char state = sim_proc_status(SIM_PROC_SELF).state;
    if (sim_token_output_is_relayed()) {
        absence->asleep_us += state == 'S' || !state ? tick_us : 0;
        absence->runnable_us += state == 'R' ? tick_us : 0;
    }
    const struct usage now = main_usage();
    const uint64_t cpu_us = now.cpu_us - absence->at_start.cpu_us;
    const int64_t turns = (int64_t)(now.turns - absence->at_start.turns);
    const bool yields = turns >= FEWEST_TURNS && cpu_us < (uint64_t)turns * SHORT_TURN_US;
    return absence->asleep_us +
           (yields && absence->runnable_us > cpu_us ? absence->runnable_us : cpu_us);
}

void sim_watchdog_warn(const char *what_it_did)
{
    if (sim_add(&sim_scheduler->stalls, 1) != 0)
        return;
    snprintf(sim_scheduler->why_unordered, sizeof sim_scheduler->why_unordered, "%s", what_it_did);
    dprintf(STDERR_FILENO,
            "epimesh: note: PE %d %s, so PEs now run at the same time, and this seed may not "
            "repeat\n",
            sim_self.pe, what_it_did);
}

static void preempt(uint32_t crossing)
{
    pthread_mutex_lock(&mutex);
    if (sim_load(&crossings) == crossing && sim_token_is_mine() &&
        (sim_pending_count() > 0 || sim_token_is_wanted())) {
        sim_watchdog_warn("polls, sleeps or computes for long outside the library");
        sim_pending_deliver_all(true);
        sim_token_unschedule();
        if (sim_load(&sim_scheduler->stalls) > MOST_STALLS)
            sim_token_abandon();
    }
    pthread_mutex_unlock(&mutex);
}

static void sleep_until_token(void)
{
    const uint32_t epoch = sim_eventcount_prepare_wait(&token_taken);
    if (!sim_token_is_mine() && !sim_token_is_abandoned())
        sim_futex_wait(&token_taken.epoch, epoch, 0);
}

static void *watch_main_thread(void *unused)
{
    uint32_t crossing = 0;
    struct absence absence = {0};
    sim_store(&sim_self.core->library_thread, (uint32_t)gettid());
    while (!sim_token_is_abandoned()) {
        sleep_until_token();
        const bool first = sim_load(&sim_scheduler->stalls) == 0;
        const uint32_t tick = first ? FIRST_TICK_US : LATER_TICK_US;
        usleep(tick);
        const uint32_t now = sim_load(&crossings);
        if (now != crossing || now % 2 == 0 || sim_load(&sim_self.cores[0].cause)) {
            crossing = now;
            absence = (struct absence){.at_start = main_usage()};
        } else if (extend(&absence, tick) >= (first ? FIRST_TIMEOUT_US : LATER_TIMEOUT_US)) {
            preempt(crossing);
        }
    }
    sim_pending_deliver_all(true);
    while (!sim_load(&main_ended))
        sim_futex_wait(&main_ended, 0, 0);
    sim_store(&sim_self.core->library_thread, 0); /* first, or the daemon counts too few threads */
    return unused;
}

/* After pthread_exit in main, the process ends with its last thread, so the watchdog must end. */
static void stop_watchdog(void *unused)
{
    (void)unused;
    if (sim_self.forked)
        return;
    sim_watchdog_warn("ends its main thread");
    sim_token_abandon();
    sim_store(&main_ended, 1);
    sim_futex_wake(&main_ended);
    sim_eventcount_wake_all(&token_taken);
    pthread_join(watchdog, NULL);
}

void sim_watchdog_start(void)
{
    pthread_getcpuclockid(pthread_self(), &main_clock);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int error = pthread_create(&watchdog, NULL, watch_main_thread, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (error)
        sim_fail(SIM_EXIT_FAILURE, "cannot start a thread for --seed: %s", strerror(error));
    pthread_setname_np(watchdog, "epimesh-seed");
    pthread_key_t at_thread_exit;
    if (pthread_key_create(&at_thread_exit, stop_watchdog) == 0)
        pthread_setspecific(at_thread_exit, &watchdog);
}

void sim_watchdog_enter_library(void)
{
    pthread_mutex_lock(&mutex);
    sim_store(&crossings, (crossings + 1) & ~UINT32_C(1));
    pthread_mutex_unlock(&mutex);
}

void sim_watchdog_leave_library(void)
{
    __atomic_store_n(&crossings, crossings | 1, __ATOMIC_SEQ_CST);
    sim_eventcount_notify(&token_taken);
}
