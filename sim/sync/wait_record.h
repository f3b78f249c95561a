/*
 * Telling the daemon what a thread is about to sleep for. A record goes from FREE to FILLING (the
 * thread that wins it), to PUBLISHED, to FREE. While it is published, only `answered` changes.
 *
 * It is a seqlock. The writer raises `serial`, fences, fills the record and publishes it. The
 * reader loads `serial`, then finds it PUBLISHED, copies, fences and loads `serial` again. In that
 * order, the state is no older than the serial, so that wait's fields are all there; and if the
 * copy has any field of a later wait, the fences pair and the second load sees a later serial.
 */
#ifndef SIM_SYNC_WAIT_RECORD_H
#define SIM_SYNC_WAIT_RECORD_H

#include "sim/segment/segment.h"

/* Describes this thread's current call. Null if the core's records are all taken. */
struct sim_wait_record *sim_wait_record_publish(const struct sim_eventcount *eventcount);

/* Not while a timer is due. Ask before the test, or one that comes just after it is missed. */
bool sim_wait_record_may_answer(const struct sim_wait_record *record, uint32_t probe);

/* The thread has tested its condition since this probe, and must still wait. Null is ignored. */
void sim_wait_record_answer(struct sim_wait_record *record, uint32_t probe, uint32_t last_nap_us);

void sim_wait_record_withdraw(struct sim_wait_record *record);

#endif
