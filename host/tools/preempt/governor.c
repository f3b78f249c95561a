#include "host/tools/preempt/governor.h"

#include <uv.h>

#include "host/tools/preempt/wakers.h"
#include "sim/segment/eventcount.h"
#include "sim/util/atomic.h"
#include "sim/util/size.h"

enum {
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

static uint32_t baseline_look_us(const struct host_governor *governor)
{
    return (uint32_t)size_max(BASELINE_LOOK_US, (size_t)governor->pes * LOOK_US_PER_PE);
}

static uint32_t round_us(const struct host_governor *governor)
{
    return (uint32_t)size_max(baseline_look_us(governor),
                              governor->pes * HOST_SHORT_SLICE_US / governor->cpus);
}

/* False once the job is ending. */
static bool pause_for(const struct host_governor *governor, uint32_t microseconds)
{
    sim_futex_wait(&governor->stopping, 0, microseconds);
    return !sim_load(&governor->stopping);
}

/* PEs that wait in the library switch often, and so are no hogs. */
static bool has_hog(const struct host_governor *governor)
{
    host_activity_forget_hogs(governor->activity);
    return pause_for(governor, BASELINE_LOOK_US) &&
           host_activity_count_hogs(governor->activity, HOG_NS) > 0;
}

/* Short slices help neither PEs that keep yielding in barriers, nor ones that are busy writing. */
static bool is_unpromising(const struct host_governor *governor, struct host_writes writes)
{
    return host_activity_saw_arrival(governor->activity) || writes.overflowed;
}

/* Returns the writes in a nanosecond that a trial must beat, or 0 if none is called for. */
static double take_baseline(const struct host_governor *governor, bool follows_gain)
{
    const uint64_t earlier = host_activity_count_writes(governor->activity, false).count;
    const uint64_t began = uv_hrtime();
    const uint32_t looks = WINDOW_ROUNDS * round_us(governor) / baseline_look_us(governor);
    uint64_t count = 0;
    uint32_t hogs = 0, unpromising = 0;
    for (uint32_t look = 0; look < looks && pause_for(governor, baseline_look_us(governor));
         look++) {
        const struct host_writes writes = host_activity_count_writes(governor->activity, true);
        count += writes.count;
        unpromising += is_unpromising(governor, writes);
        hogs = host_activity_count_hogs(governor->activity, HOG_NS);
    }
    if (hogs <= governor->cpus || unpromising > looks / 2)
        return 0;
    if (earlier + count == 0 && !follows_gain) {
        host_activity_search(governor->activity);
        return 0;
    }
    return GAIN * (double)(count + 1) / (double)(uv_hrtime() - began);
}

struct trial {
    double rate_to_beat;
    bool is_first; /* it follows a rest */
    bool saw_write, is_in_doubt;
};

static bool window_pays(const struct host_governor *governor, struct trial *trial)
{
    const uint64_t began = uv_hrtime();
    uint64_t count = 0;
    uint32_t rounds_with_writes = 0, unpromising = 0;
    for (int round = 0; round < WINDOW_ROUNDS && pause_for(governor, round_us(governor)); round++) {
        const struct host_writes writes = host_activity_count_writes(governor->activity, false);
        count += writes.count;
        rounds_with_writes += writes.count > 0;
        unpromising += is_unpromising(governor, writes);
    }
    trial->saw_write |= count > 0;
    const bool pays = rounds_with_writes >= STEADY_ROUNDS &&
                      (double)count >= trial->rate_to_beat * (double)(uv_hrtime() - began);
    trial->is_in_doubt = pays && trial->is_first && unpromising > WINDOW_ROUNDS / 2;
    return pays;
}

enum outcome {
    SILENT, /* the writes had stopped, so it showed nothing */
    IN_VAIN,
    IN_DOUBT, /* the next baseline settles it */
    PAID
};

static enum outcome run_trial(const struct host_governor *governor, struct trial trial,
                              uint32_t windows)
{
    struct host_wakers *const wakers = host_wakers_start();
    for (int i = 0; i < SETTLING_WINDOWS && !window_pays(governor, &trial); i++)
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
    if (trial.is_in_doubt)
        return IN_DOUBT;
    return !trial.saw_write ? SILENT : paid >= IDLE_WINDOWS ? PAID : IN_VAIN;
}

void host_governor_run(const struct host_governor *governor)
{
    uint32_t rest = 0, backoff = REST_ROUNDS, windows = FIRST_TRIAL_WINDOWS;
    enum outcome outcome = SILENT;
    while (rest == 0 ? !sim_load(&governor->stopping)
                     : pause_for(governor, rest * round_us(governor))) {
        const bool follows_gain = outcome == PAID || outcome == IN_DOUBT;
        const struct trial trial = {
            .rate_to_beat = has_hog(governor) ? take_baseline(governor, follows_gain) : 0,
            .is_first = !follows_gain};
        outcome = trial.rate_to_beat > 0 ? run_trial(governor, trial, windows) : SILENT;
        windows = outcome == PAID ? (uint32_t)size_min(2 * (size_t)windows, LONGEST_TRIAL_WINDOWS)
                                  : FIRST_TRIAL_WINDOWS;
        if (outcome == PAID)
            backoff = REST_ROUNDS;
        else if (outcome == IN_VAIN)
            backoff = (uint32_t)size_min(2 * (size_t)backoff, LONGEST_REST_ROUNDS);
        rest = outcome == SILENT ? REST_ROUNDS : outcome == IN_VAIN ? backoff : 0;
    }
}
