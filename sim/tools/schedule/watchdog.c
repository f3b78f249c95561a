#include "sim/tools/schedule/watchdog.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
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
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static uint32_t crossings; /* counts entries to and exits from the library: odd outside it */
static struct sim_eventcount token_taken;
static clockid_t main_clock;
static pthread_t watchdog;
static uint32_t main_ended;

static uint64_t main_cpu_us(void)
{
    struct timespec used = {0};
    clock_gettime(main_clock, &used);
    return (uint64_t)used.tv_sec * 1000000 + (uint64_t)used.tv_nsec / 1000;
}

static bool main_sleeps(void)
{
    const char state = sim_proc_status(SIM_PROC_SELF).state;
    return state == 'S' || !state;
}

void sim_watchdog_warn(const char *what_it_did)
{
    if (sim_add(&sim_scheduler->stalls, 1) == 0)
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

/* Counts CPU time and ticks asleep, not the clock: a busy machine or a debugger must not matter. */
static void *watch_main_thread(void *unused)
{
    uint32_t crossing = 0;
    uint64_t cpu_at_start = 0, asleep_us = 0;
    while (!sim_token_is_abandoned()) {
        sleep_until_token();
        const bool first = sim_load(&sim_scheduler->stalls) == 0;
        const uint32_t tick = first ? FIRST_TICK_US : LATER_TICK_US;
        usleep(tick);
        const uint32_t now = sim_load(&crossings);
        if (now != crossing || now % 2 == 0 || sim_load(&sim_self.cores[0].cause)) {
            crossing = now;
            cpu_at_start = main_cpu_us();
            asleep_us = 0;
            continue;
        }
        if (main_sleeps() && sim_token_output_is_relayed())
            asleep_us += tick;
        if (asleep_us + main_cpu_us() - cpu_at_start >=
            (first ? FIRST_TIMEOUT_US : LATER_TIMEOUT_US))
            preempt(crossing);
    }
    sim_pending_deliver_all(true);
    while (!sim_load(&main_ended)) /* the daemon's count of threads includes this one */
        sim_futex_wait(&main_ended, 0, 0);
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
    sim_store(&sim_self.core->library_threads, 0);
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
    sim_store(&sim_self.core->library_threads, 1);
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
