/*
 * A PE that polls memory in its own code keeps its CPU for a whole time slice, while the PE that
 * would answer it waits. Short slices cure that, but slow down PEs that compute. From outside the
 * two look alike, so the governor finds out by experiment:
 *
 *   rest -> baseline:   count the PEs' writes to one another, with the kernel's own slices
 *   baseline -> trial:  if more PEs hog a CPU than there are CPUs, and some write; else rest
 *   trial:              short slices, for as long as writes come steadily, and much faster
 *   trial -> baseline:  at once, if a first trial's gain comes with frequent barriers or a flood
 *                       of writes. The program may just have moved on to other work
 */
#ifndef HOST_TOOLS_PREEMPT_GOVERNOR_H
#define HOST_TOOLS_PREEMPT_GOVERNOR_H

#include "host/tools/preempt/activity.h"

struct host_governor {
    struct host_activity *activity;
    uint32_t pes, cpus;
    uint32_t stopping; /* a futex */
};

/* Returns once `stopping` is set. */
void host_governor_run(const struct host_governor *governor);

#endif
