/*
 * The central barrier: one counter in shared memory for each group, so that each PE is scheduled
 * about once. barrier.c has the protocol, and barrier_pool.c finds a group's counter.
 */
#ifndef SIM_SYNC_BARRIER_H
#define SIM_SYNC_BARRIER_H

#include "sim/memory/address.h"

/* The world team's sync words come first among the control words. */
#define SIM_WORLD_KEY SIM_OFFSET_CONTROL

/* A barrier's `agreement` is at most this while no member has announced a call there. */
enum {
    SIM_AGREEMENT_ROUNDS = 0xff
};

/*
 * Takes and drops a reference to a group's barrier; `key` tells groups with the same members apart.
 * Members get the same one for as long as any of them holds it. Null, which the functions below
 * accept, for a group of one.
 */
struct sim_barrier *sim_barrier_get(const struct sim_set *set, uint64_t key);
void sim_barrier_put(struct sim_barrier *barrier);

/*
 * Returns true when every member has arrived. An `interruptible` wait pairs only with its like, and
 * returns false if a member has announced some other collective instead: it can then never end.
 */
bool sim_barrier_wait(struct sim_barrier *barrier, const struct sim_set *set, bool interruptible);

/* As port_barrier_elect, port_barrier_release and port_bounce_buffer. */
bool sim_barrier_elect(struct sim_barrier *barrier, const struct sim_set *set);
void sim_barrier_release(struct sim_barrier *barrier);
void *sim_barrier_bounce_buffer(const struct sim_barrier *barrier, size_t bytes);

/*
 * The world's barrier in two phases, for the fast path. The first arrives, and yields once if that
 * is likely to be enough. It returns one of these, or else a round to pass to the second, whose
 * result is sim_barrier_wait's. They are interruptible if the checks are on.
 */
enum {
    SIM_BARRIER_NOT_TRIED = -2,
    SIM_BARRIER_PASSED = -1
};
int sim_barrier_try_world(void);
bool sim_barrier_finish_world(int round);

/* The finalize barrier. A PE that leaves main without finalizing arrives, and does not wait. */
void sim_barrier_finalize(void);
void sim_barrier_leave_main(void);

#endif
