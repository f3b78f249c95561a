/*
 * Linux wakes a thread on an idle CPU, which is slow to start and has none of the job in its cache.
 * But only one actor runs at a time, so in a long run they all wait on one CPU, the job's *home*.
 * On a machine with no idle CPU that would only cost time, and is not done.
 *
 * The holder has its own affinity, so the program sees no change. If Linux moves the holder, the
 * home goes with it, and so jobs do not stay on one CPU while another is idle.
 */
#ifndef SIM_TOKEN_AFFINITY_H
#define SIM_TOKEN_AFFINITY_H

/* Around a wait for the token. */
void sim_affinity_go_home(void);
void sim_affinity_restore(void);

#endif
