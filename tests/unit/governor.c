/* When slices are short, for made-up programs. This file stands in for the PEs, and for the clock.
 */
#include "host/tools/preempt/governor.h"

#include <uv.h>

#include "host/tools/preempt/wakers.h"
#include "sim/segment/eventcount.h"
#include "tests/tap.h"

enum {
    PES = 16,
    SECOND_US = 1000 * 1000
};

/* What a program does for a while. Rates are writes in a second. */
struct phase {
    uint32_t us, rate, rate_with_short_slices;
    uint32_t barrier_every_us, barrier_every_us_with_short_slices; /* 0 for never */
    uint32_t short_us;                                             /* the result */
};

static const struct phase polls = {.us = SECOND_US, .rate = 1000, .rate_with_short_slices = 20000};
static const struct phase computes = {
    .us = SECOND_US, .rate = 2000, .rate_with_short_slices = 2000};
static const struct phase exchanges = {.us = SECOND_US,
                                       .rate = 100000,
                                       .rate_with_short_slices = 100000,
                                       .barrier_every_us = 500,
                                       .barrier_every_us_with_short_slices = 500};

static struct host_governor governor;
static struct phase *phase, *last_phase;
static uint64_t now_us, phase_began_us, uncounted_microwrites, last_look_for_barriers_us;
static bool slices_are_short;

void sim_futex_wait(const uint32_t *word, uint32_t seen, uint32_t microseconds)
{
    if (*word != seen)
        return;
    now_us += microseconds;
    phase->short_us += slices_are_short ? microseconds : 0;
    uncounted_microwrites +=
        (uint64_t)microseconds * (slices_are_short ? phase->rate_with_short_slices : phase->rate);
    if (now_us < phase_began_us + phase->us)
        return;
    phase_began_us = now_us;
    governor.stopping = phase == last_phase;
    phase += !governor.stopping;
}

uint64_t uv_hrtime(void)
{
    return now_us * 1000;
}

struct host_writes host_activity_count_writes(struct host_activity *activity, bool learning)
{
    (void)activity, (void)learning;
    const struct host_writes writes = {.count = uncounted_microwrites / SECOND_US};
    uncounted_microwrites %= SECOND_US;
    return writes;
}

bool host_activity_saw_arrival(struct host_activity *activity)
{
    (void)activity;
    const uint64_t before_us = last_look_for_barriers_us,
                   every_us = slices_are_short ? phase->barrier_every_us_with_short_slices
                                               : phase->barrier_every_us;
    last_look_for_barriers_us = now_us;
    return every_us && now_us / every_us != before_us / every_us;
}

uint32_t host_activity_count_hogs(struct host_activity *activity, uint64_t least_ns)
{
    (void)activity, (void)least_ns;
    return PES;
}

void host_activity_forget_hogs(struct host_activity *activity)
{
    (void)activity;
}

void host_activity_search(struct host_activity *activity)
{
    (void)activity;
}

struct host_wakers *host_wakers_start(void)
{
    slices_are_short = true;
    return NULL;
}

void host_wakers_quicken(struct host_wakers *wakers)
{
    (void)wakers;
}

void host_wakers_stop(struct host_wakers *wakers)
{
    (void)wakers;
    slices_are_short = false;
}

/* The percentage of the last phase in which slices were short. */
static uint32_t short_share(struct phase *phases, size_t count)
{
    governor = (struct host_governor){.pes = PES, .cpus = 2};
    phase = phases;
    last_phase = &phases[count - 1];
    phase_began_us = now_us;
    uncounted_microwrites = 0;
    host_governor_run(&governor);
    EXPECT(!slices_are_short);
    return last_phase->short_us / (last_phase->us / 100);
}

#define SHORT_SHARE(...)                                                                           \
    short_share((struct phase[]){__VA_ARGS__},                                                     \
                sizeof(struct phase[]){__VA_ARGS__} / sizeof(struct phase))

NAMED_CASE(a_program_that_polls_keeps_short_slices)
{
    EXPECT_LE(90, SHORT_SHARE(polls));
    EXPECT_LE(70, SHORT_SHARE(computes, computes, polls));
}

NAMED_CASE(so_does_one_that_they_bring_to_barriers)
{
    struct phase polls_between_barriers = polls;
    polls_between_barriers.barrier_every_us = 10000;
    polls_between_barriers.barrier_every_us_with_short_slices = 500;
    EXPECT_LE(90, SHORT_SHARE(polls_between_barriers));
    /* At these rates a baseline may see no write at all. */
    for (polls_between_barriers.rate = 10; polls_between_barriers.rate <= 100;
         polls_between_barriers.rate += 10)
        EXPECT_LE(90, SHORT_SHARE(polls_between_barriers, polls_between_barriers));
}

NAMED_CASE(one_that_computes_is_seldom_tried)
{
    struct phase computes_between_barriers = computes;
    computes_between_barriers.barrier_every_us = 3000;
    computes_between_barriers.barrier_every_us_with_short_slices = 500;
    EXPECT_LE(SHORT_SHARE(computes, computes), 25);
    EXPECT_LE(SHORT_SHARE(computes_between_barriers, computes_between_barriers), 25);
}

NAMED_CASE(one_that_never_writes_or_keeps_to_barriers_is_never_tried)
{
    EXPECT_EQ(SHORT_SHARE({.us = SECOND_US}), 0);
    EXPECT_EQ(SHORT_SHARE(exchanges), 0);
}

NAMED_CASE(a_trial_takes_no_credit_for_the_next_phase)
{
    struct phase first = computes;
    for (first.us = 1000; first.us < 300 * 1000; first.us += 1000)
        EXPECT_LE(SHORT_SHARE(first, exchanges), 3);
}
