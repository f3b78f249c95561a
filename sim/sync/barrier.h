/*
 * The host's synchronization: a counter for each group, so that each core is scheduled about
 * once. The world has its own; other groups borrow one from their first member while they meet.
 */
#ifndef SIM_SYNC_BARRIER_H
#define SIM_SYNC_BARRIER_H

#include "sim/memory/address.h"

/* The world team's sync words come first among the control words. */
#define SIM_WORLD_KEY SIM_OFFSET_CONTROL

/* A meeting's `agreement` is at most this while nobody has checked in. */
enum {
    SIM_AGREEMENT_ROUNDS = 0xff
};

/* Members get the same entry for as long as any of them has joined it and not left. */
struct sim_barrier *sim_barrier_get(const struct sim_set *set, uint64_t key);
void sim_barrier_put(struct sim_barrier *barrier);

/* As port_meet, port_gather, port_dismiss and port_hand_out. */
void sim_meet(const struct sim_set *set, uint64_t key);
bool sim_gather(const struct sim_set *set, uint64_t key);
void sim_dismiss(const struct sim_set *set, uint64_t key);
bool sim_hand_out(const struct sim_set *set, uint64_t key, void *to, const void *from,
                  size_t bytes);

/* As port_fast_barrier. */
bool sim_meet_world_directly(void);

/* The final finalize. A PE that leaves main without one arrives there, and does not wait. */
void sim_barrier_finalize(void);
void sim_barrier_leave_main(void);

#endif
