/*
 * A PE's threads. Each takes a slot, and each slot has an id in the job's clocks: its PE's number
 * for slot 0, which is the main thread's. A slot is used again by a thread that starts after its
 * last one has ended. One thread at a time is in the detector.
 */
#ifndef SIM_TOOLS_RACE_THREAD_H
#define SIM_TOOLS_RACE_THREAD_H

#include <pthread.h>

#include "sim/tools/race/area.h"

struct race_thread {
    race_thread_id id;
    uint16_t slot;
    bool is_live;
    pthread_t handle; /* of the main thread */
    uint64_t *clock;
    uint8_t *channels; /* by id, of enum race_channel */
    race_ref snapshot;
    bool snapshot_is_stale;
    struct race_local *local; /* null unless it runs */
    struct race_recent *recent;
    struct race_thread *next; /* the PE's next slot */
};

/* The PE's first slot, and the thread for which the detector now works, with its clock. */
extern struct race_thread sim_race_main __attribute__((visibility("hidden")));
extern struct race_thread *sim_race_self __attribute__((visibility("hidden")));
extern uint64_t *sim_race_clock __attribute__((visibility("hidden")));

static inline void race_act_as(struct race_thread *thread)
{
    sim_race_self = thread;
    sim_race_clock = thread->clock;
}

/* Whether this PE has ever had a second thread. */
static inline bool race_is_threaded(void)
{
    return sim_race_main.next != NULL;
}

/* In the whole job: the ids given out, and how many there can be. */
uint32_t sim_race_thread_count(void);
uint32_t sim_race_most_threads(void);

/* Who made a stamp in that PE's memory, and when. */
struct race_epoch {
    race_thread_id thread;
    uint64_t time;
};
struct race_epoch sim_race_epoch_of(int pe, uint64_t stamp);

/* Gives the hooks the present epoch, after its time has changed. */
void sim_race_thread_publish_epoch(void);

void sim_race_thread_start_main(uint64_t time);

/* The caller's slot. A thread that was not seen to start comes after all that the PE has done. */
struct race_thread *sim_race_thread_find(void);
bool sim_race_thread_is_main(void);

/* Has the hooks stamp the caller's runs. They may enter the detector. */
void sim_race_thread_end_runs(void);

/* As in struct race_calls. Only `start` does not need race_act_as first. */
struct race_thread *sim_race_thread_spawn(void);
void sim_race_thread_start(struct race_thread *thread);
void sim_race_thread_finish(struct race_thread *unstarted);
void sim_race_thread_release(const void *object);
void sim_race_thread_acquire(const void *object);

/* Makes all that the PE's threads have done so far come before this one's present. */
void sim_race_thread_follow_all(void);

#endif
