/*
 * The host's synchronization: a counter for each group, so that each core is scheduled about
 * once. The world has its own; other groups borrow one from their first member while they meet.
 */
#ifndef SIM_MEETING_H
#define SIM_MEETING_H

#include "sim/address.h"

/* The world team's sync words come first among the control words. */
#define SIM_WORLD_KEY SIM_OFFSET_CONTROL

/* A meeting's `agreement` is at most this while nobody has checked in. */
enum {
    SIM_AGREEMENT_ROUNDS = 0xff
};

/* Members get the same entry for as long as any of them has joined it and not left. */
struct sim_meeting *sim_meeting_join(const struct sim_set *set, uint64_t key);
void sim_meeting_leave(struct sim_meeting *meeting);

/* As port_meet, port_gather, port_dismiss and port_hand_out. */
void sim_meet(const struct sim_set *set, uint64_t key);
bool sim_gather(const struct sim_set *set, uint64_t key);
void sim_dismiss(const struct sim_set *set, uint64_t key);
bool sim_hand_out(const struct sim_set *set, uint64_t key, void *to, const void *from,
                  size_t bytes);

/* As port_barrier_directly. */
bool sim_meet_world_directly(void);

/* The final finalize. A PE that leaves main without one arrives there, and does not wait. */
void sim_meeting_farewell(void);
void sim_meeting_leave_main(void);

#endif
