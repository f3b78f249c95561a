/* Telling the daemon what a thread is about to sleep for. */
#ifndef SIM_SYNC_WAIT_RECORD_H
#define SIM_SYNC_WAIT_RECORD_H

#include "sim/segment/segment.h"

/* Describes this thread's current call. Null if the core's records are all taken. */
struct sim_wait_record *sim_wait_record_publish(const struct sim_eventcount *eventcount);

/* `record` may be null. */

/* The thread has looked at its condition since this probe, and must go on waiting. */
void sim_wait_record_answer(struct sim_wait_record *record, uint32_t probe, uint32_t last_nap_us);

void sim_wait_record_withdraw(struct sim_wait_record *record);

#endif
