#include "host/tools/preempt/wakers.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <time.h>
#include <uv.h>

#include "host/daemon/spawn.h"
#include "host/util/util.h"
#include "sim/util/atomic.h"
#include "sim/util/cpus.h"

enum {
    INTERVAL_NS = 60000,
    /* They take turns. One alone would use more than its fair share, and be made to wait. */
    WAKERS_PER_CPU = 6,
    PERIOD_NS = WAKERS_PER_CPU * INTERVAL_NS,
};

struct waker {
    pthread_t thread;
    int cpu, turn;
    const uint32_t *stopping;
};

struct host_wakers {
    uint32_t stopping;
    cpu_set_t cpus;
    size_t count;
    struct waker each[];
};

void host_wake_promptly(void)
{
    sim_cpus_shorten_slice();
    prctl(PR_SET_TIMERSLACK, 1000UL); /* nanoseconds */
}

static void *wake_until_stopped(void *argument)
{
    const struct waker *const waker = argument;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(waker->cpu, &one);
    sched_setaffinity(0, sizeof one, &one);
    host_wake_promptly();
    while (!sim_load(waker->stopping)) {
        const uint64_t phase = (uv_hrtime() + (uint64_t)waker->turn * INTERVAL_NS) % PERIOD_NS;
        nanosleep(&(struct timespec){.tv_nsec = PERIOD_NS - (long)phase}, NULL);
    }
    return NULL;
}

static void add_turn(struct host_wakers *wakers, int turn)
{
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (!CPU_ISSET(cpu, &wakers->cpus))
            continue;
        struct waker *const waker = &wakers->each[wakers->count];
        *waker = (struct waker){.cpu = cpu, .turn = turn, .stopping = &wakers->stopping};
        wakers->count += host_start_quiet_thread(&waker->thread, wake_until_stopped, waker);
    }
}

struct host_wakers *host_wakers_start(void)
{
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    sched_getaffinity(0, sizeof allowed, &allowed);
    const size_t most = (size_t)CPU_COUNT(&allowed) * WAKERS_PER_CPU;
    struct host_wakers *const wakers =
        host_allocate(1, sizeof *wakers + most * sizeof *wakers->each);
    wakers->cpus = allowed;
    add_turn(wakers, 0);
    return wakers;
}

void host_wakers_quicken(struct host_wakers *wakers)
{
    for (int turn = 1; turn < WAKERS_PER_CPU; turn++)
        add_turn(wakers, turn);
}

void host_wakers_stop(struct host_wakers *wakers)
{
    sim_store(&wakers->stopping, 1);
    for (size_t i = 0; i < wakers->count; i++)
        pthread_join(wakers->each[i].thread, NULL);
    free(wakers);
}
