/*
 * How far a core of the exact map has got, for those who wait until it has had its share of time:
 * a host program that sleeps or polls, and a core that has just started.
 *
 * A core is at rest if it waits for something that has not happened. To find out, raise `asked`.
 * The core copies it to `answered` once it has looked again, and must still wait.
 */
#ifndef SIM_SEGMENT_PROGRESS_H
#define SIM_SEGMENT_PROGRESS_H

#include "sim/segment/eventcount.h"
#include "sim/segment/registers.h"

/* At SIM_PROGRESS_AT in each window. The counters wrap, and only their changes mean anything. */
struct sim_progress {
    uint32_t asked, answered;
    uint32_t moves;      /* times that it was seen to do anything but wait */
    uint32_t wakes;      /* times that a wait ended */
    uint32_t timed_us;   /* spent asleep until a timer, which is time of its own */
    uint32_t is_held;    /* it waits for the others to catch up; see sim/chip/together.h */
    uint32_t is_pausing; /* it is in e_wait */
    uint32_t joined;     /* its pid, once the others need not wait for it to start */
};

/* Returns the question. It cuts the core's sleep or nap short. */
static inline uint32_t sim_progress_ask(struct sim_progress *progress,
                                        const struct sim_register_view *view)
{
    const uint32_t question = sim_add(&progress->asked, 1) + 1;
    sim_eventcount_wake_all(&view->core->eventcount);
    sim_registers_raise(view, 0);
    return question;
}

static inline bool sim_progress_has_answered(const struct sim_progress *progress, uint32_t question)
{
    return (int32_t)(sim_load(&progress->answered) - question) >= 0;
}

#endif
