/*
 * How a library call waits for another PE: it spins if there is a CPU to spare, then yields, then
 * tells the daemon what it waits for and sleeps on an eventcount.
 */
#ifndef SIM_SYNC_WAIT_H
#define SIM_SYNC_WAIT_H

#include "sim/pe/call.h"
#include "sim/pe/self.h"
#include "sim/util/atomic.h"

enum sim_wait_kind {
    SIM_WAIT_BARRIER, /* every change is notified, so it sleeps with no timeout */
    SIM_WAIT_MEMORY,  /* for the core's own memory: only the library's writes notify */
    SIM_WAIT_REMOTE,  /* for another core's: nobody notifies, so it polls */
};

struct sim_wait {
    enum sim_wait_kind kind;
    bool (*ready)(void *argument);
    void *argument;
    struct sim_eventcount *eventcount;
    uint64_t watched, watched_bytes; /* offsets, for SIM_WAIT_MEMORY */
};

/* A wait on the core's own eventcount. */
#define SIM_OWN_WAIT(kind, ready, argument)                                                        \
    (&(struct sim_wait){kind, ready, argument, &sim_self.core->eventcount, 0, 0})

/* Returns once `ready` has returned true, and does not call it again. */
void sim_wait(const struct sim_wait *wait);

/* All of sim_wait after its first test, and the hook by which the exact map wraps that. */
void sim_wait_slowly(const struct sim_wait *wait);
extern void (*sim_wait_slow_path)(const struct sim_wait *wait);

/* Tells writers which offsets to notify for: those watched if `only_waiter`, or else all. */
void sim_wait_watch(const struct sim_wait *wait, bool only_waiter);

/* Acquires a lock in the segment that is only ever held briefly. sim_store of 0 releases it. */
void sim_wait_for_lock(uint32_t *word);

/* The caller found nothing to do. */
void sim_idle(void);

#endif
