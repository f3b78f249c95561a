/* Samples how a job's PEs use their CPUs, and how often they write to one another. */
#ifndef HOST_TOOLS_PREEMPT_ACTIVITY_H
#define HOST_TOOLS_PREEMPT_ACTIVITY_H

#include "sim/segment/segment.h"

struct host_activity;

/* For a job of the wide map. Only one thread may use it at a time. */
struct host_activity *host_activity_open(const struct sim_segment *segment,
                                         const struct sim_workgroup *group);
void host_activity_close(struct host_activity *activity);

/* A hog is a PE that has run for `least_ns` between two of these calls. Counts them all so far. */
uint32_t host_activity_count_hogs(struct host_activity *activity, uint64_t least_ns);

/* Starts again from none, and from now. */
void host_activity_forget_hogs(struct host_activity *activity);

/* Whether any PE has come to a barrier of them all since the last call. */
bool host_activity_saw_arrival(struct host_activity *activity);

struct host_writes {
    uint64_t count;
    bool overflowed; /* the library wrote to some PE so often that twice that is not counted */
};

/*
 * Since the last call: the library's writes, and the words that have changed just after the
 * addresses given to shmem_ptr. With `learning`, a word that changes at each of a few calls in a
 * row is taken for a running total, which hands nothing over, and is left out from then on.
 */
struct host_writes host_activity_count_writes(struct host_activity *activity, bool learning);

/*
 * A flag may lie far into what shmem_ptr was given. Each call reads one more part of the MiB after
 * those addresses. Where that has changed since it was last read, stores are counted from then on.
 */
void host_activity_search(struct host_activity *activity);

#endif
