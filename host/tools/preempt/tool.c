/*
 * A PE that polls memory in its own code keeps its CPU for a whole time slice, while the PE that
 * would answer it waits. Short slices cure that, but slow down PEs that compute. From outside the
 * two look alike, so a thread of the daemon finds out by experiment:
 *
 *   rest -> baseline:   count the PEs' writes to one another, with the kernel's own slices
 *   baseline -> trial:  if more PEs hog a CPU than there are CPUs, and some write; else rest
 *   trial:              short slices, for as long as writes come steadily, and much faster
 *   trial -> baseline:  at once if a first trial finds PEs that would have been spared it. The
 *                       program may just have moved on, and the slices would get the credit
 */
#include <stdlib.h>

#include "host/daemon/hooks.h"
#include "host/daemon/job.h"
#include "host/daemon/spawn.h"
#include "host/tools/preempt/activity.h"
#include "host/tools/preempt/wakers.h"
#include "host/util/util.h"
#include "sim/segment/eventcount.h"
#include "sim/util/atomic.h"
#include "sim/util/cpus.h"
#include "sim/util/size.h"

enum {
    FIRST_LOOK_MS = 12,      /* a job that is over by then is spared the thread */
    BASELINE_LOOK_US = 1000, /* shorter than the kernel's slice */
    LOOK_US_PER_PE = 16,     /* or longer, so that looking takes little of the time */
    HOG_NS = 500000,
    /* The rest are in rounds: the time in which every PE gets one short slice. */
    WINDOW_ROUNDS = 8,
    REST_ROUNDS = 12,
    LONGEST_REST_ROUNDS = 192,
    GAIN = 2,
    STEADY_ROUNDS = 3, /* of a window, that must have a write */
    IDLE_WINDOWS = 3,  /* in a row, which end a trial */
    /* PEs that are behind by one of the kernel's slices must catch up before the others run. */
    SETTLING_WINDOWS = 4,
    /* Then a new baseline is taken, as the program may have moved on to other work. */
    FIRST_TRIAL_WINDOWS = 32,
    LONGEST_TRIAL_WINDOWS = 128,
};

extern const struct host_tool host_preempt_tool;

struct governor {
    const struct host_job *job;
    uv_timer_t starter;
    pthread_t thread;
    bool has_thread;
    uint32_t stopping;
    struct host_activity *activity;
    uint32_t cpus, round_us, baseline_look_us;
};

/* False once the job is ending. */
static bool pause_for(const struct governor *governor, uint32_t microseconds)
{
    sim_futex_wait(&governor->stopping, 0, microseconds);
    return !sim_load(&governor->stopping);
}

/* PEs that wait in the library switch often, and so are no hogs. */
static bool has_hog(const struct governor *governor)
{
    host_activity_forget_hogs(governor->activity);
    return pause_for(governor, BASELINE_LOOK_US) &&
           host_activity_count_hogs(governor->activity, HOG_NS) > 0;
}

/* PEs that keep coming to a barrier give their CPUs away, and those that write so much work. */
static bool is_unpromising(const struct governor *governor, struct host_writes writes)
{
    return host_activity_saw_arrival(governor->activity) || writes.overflowed;
}

/* Returns the writes in a nanosecond that a trial must beat, or 0 if none is called for. */
static double take_baseline(const struct governor *governor, bool has_just_paid)
{
    const uint64_t earlier = host_activity_count_writes(governor->activity, false).count;
    const uint64_t began = uv_hrtime();
    const uint32_t looks = WINDOW_ROUNDS * governor->round_us / governor->baseline_look_us;
    uint64_t count = 0;
    uint32_t hogs = 0, unpromising = 0;
    for (uint32_t look = 0; look < looks && pause_for(governor, governor->baseline_look_us);
         look++) {
        const struct host_writes writes = host_activity_count_writes(governor->activity, true);
        count += writes.count;
        unpromising += is_unpromising(governor, writes);
        hogs = host_activity_count_hogs(governor->activity, HOG_NS);
    }
    if (hogs <= governor->cpus || unpromising > looks / 2)
        return 0;
    if (earlier + count == 0 && !has_just_paid) {
        host_activity_search(governor->activity);
        return 0;
    }
    return GAIN * (double)(count + 1) / (double)(uv_hrtime() - began);
}

struct trial {
    double rate_to_beat;
    bool is_first; /* it follows none that paid */
    bool saw_write, is_in_doubt;
};

static bool window_pays(const struct governor *governor, struct trial *trial)
{
    const uint64_t began = uv_hrtime();
    uint64_t count = 0;
    uint32_t rounds_with_writes = 0, unpromising = 0;
    for (int round = 0; round < WINDOW_ROUNDS && pause_for(governor, governor->round_us); round++) {
        const struct host_writes writes = host_activity_count_writes(governor->activity, false);
        count += writes.count;
        rounds_with_writes += writes.count > 0;
        unpromising += is_unpromising(governor, writes);
    }
    trial->saw_write |= count > 0;
    trial->is_in_doubt = trial->is_first && unpromising > WINDOW_ROUNDS / 2;
    return rounds_with_writes >= STEADY_ROUNDS &&
           (double)count >= trial->rate_to_beat * (double)(uv_hrtime() - began);
}

enum outcome {
    SILENT, /* the writes had stopped, so it showed nothing */
    IN_VAIN,
    PAID /* or is in doubt, which the next baseline settles */
};

static enum outcome run_trial(const struct governor *governor, struct trial trial, uint32_t windows)
{
    struct host_wakers *const wakers = host_wakers_start();
    for (int i = 0; i < SETTLING_WINDOWS && !trial.is_in_doubt && !window_pays(governor, &trial);
         i++)
        continue;
    if (trial.saw_write && !trial.is_in_doubt)
        host_wakers_quicken(wakers);
    uint32_t paid = 0;
    for (uint32_t i = 0, idle = 0;
         trial.saw_write && !trial.is_in_doubt && i < windows && idle < IDLE_WINDOWS; i++) {
        const bool pays = window_pays(governor, &trial);
        paid += pays;
        idle = pays ? 0 : idle + 1;
    }
    host_wakers_stop(wakers);
    return !trial.saw_write ? SILENT : paid >= IDLE_WINDOWS || trial.is_in_doubt ? PAID : IN_VAIN;
}

static void *govern(void *argument)
{
    const struct governor *const governor = argument;
    host_wake_promptly();
    uint32_t rest = 0, backoff = REST_ROUNDS, windows = FIRST_TRIAL_WINDOWS;
    bool has_paid = false;
    while (rest == 0 ? !sim_load(&governor->stopping)
                     : pause_for(governor, rest * governor->round_us)) {
        const double rate_to_beat = has_hog(governor) ? take_baseline(governor, has_paid) : 0;
        const struct trial trial = {.rate_to_beat = rate_to_beat, .is_first = !has_paid};
        const enum outcome outcome =
            rate_to_beat > 0 ? run_trial(governor, trial, windows) : SILENT;
        has_paid = outcome == PAID;
        if (outcome == SILENT) {
            rest = REST_ROUNDS;
            windows = FIRST_TRIAL_WINDOWS;
        } else if (outcome == PAID) {
            rest = 0;
            backoff = REST_ROUNDS;
            windows = (uint32_t)size_min(2 * (size_t)windows, LONGEST_TRIAL_WINDOWS);
        } else {
            rest = backoff = (uint32_t)size_min(2 * (size_t)backoff, LONGEST_REST_ROUNDS);
            windows = FIRST_TRIAL_WINDOWS;
        }
    }
    return NULL;
}

static void start_thread(uv_timer_t *timer)
{
    struct governor *const governor = timer->data;
    if (governor->job->started < governor->job->workgroup.pes)
        return;
    uv_timer_stop(timer);
    governor->has_thread = host_start_quiet_thread(&governor->thread, govern, governor);
}

/* A core of the exact map has a tick of its own, and a seed runs one PE at a time. */
static bool start(struct host_job *job, char error[SIM_ERROR_BYTES])
{
    (void)error;
    const uint32_t pes = job->workgroup.pes, cpus = sim_cpus_allowed();
    if (pes <= cpus || job->mesh->segment.header->map != SIM_MAP_WIDE ||
        (job->request->options & SIM_OPTION_SEED))
        return true;
    const uint32_t look_us = (uint32_t)size_max(BASELINE_LOOK_US, (size_t)pes * LOOK_US_PER_PE);
    struct governor *const governor = host_allocate(1, sizeof *governor);
    *governor =
        (struct governor){.job = job,
                          .activity = host_activity_open(&job->mesh->segment, &job->workgroup),
                          .cpus = cpus,
                          .round_us = (uint32_t)size_max(look_us, pes * HOST_SHORT_SLICE_US / cpus),
                          .baseline_look_us = look_us};
    uv_timer_init(job->mesh->loop, &governor->starter);
    governor->starter.data = governor;
    uv_timer_start(&governor->starter, start_thread, FIRST_LOOK_MS, FIRST_LOOK_MS);
    *host_tool_state(job, &host_preempt_tool) = governor;
    return true;
}

static void free_governor(uv_handle_t *starter)
{
    free(starter->data);
}

static void ending(struct host_job *job)
{
    struct governor *const governor = *host_tool_state(job, &host_preempt_tool);
    if (!governor)
        return;
    sim_store(&governor->stopping, 1);
    sim_futex_wake(&governor->stopping);
    if (governor->has_thread)
        pthread_join(governor->thread, NULL);
    host_activity_close(governor->activity);
    uv_close((uv_handle_t *)&governor->starter, free_governor);
}

const struct host_tool host_preempt_tool = {.start = start, .ending = ending};
