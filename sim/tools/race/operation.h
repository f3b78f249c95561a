/*
 * An operation is ordered before a thread's present if that knows of a witness: a thread and a time
 * at which the operation was certainly done. Its origin is one after a quiet, and so is whoever
 * sees a flag that cannot arrive before it.
 *
 * A batch is an operation that stands for those of one thread and context to one PE between two
 * fences.
 */
#ifndef SIM_TOOLS_RACE_OPERATION_H
#define SIM_TOOLS_RACE_OPERATION_H

#include "sim/tools/race/clock.h"
#include "sim/tools/race/site.h"

#define RACE_NEVER UINT64_MAX

struct race_operation {
    uint32_t users;
    race_ref parent;         /* this is done if that is */
    race_ref earlier, later; /* if this is done, so is the earlier; neither keeps the other alive */
    race_ref batch;          /* if it is done, so are the batches before this one */
    race_ref witnesses;
    race_ref clock; /* acquired by whoever sees its write */
    race_site site;
    uint32_t context, fences; /* 0 for the default context; how many fences it had seen */
    race_thread_id origin;
    uint16_t target;
    uint16_t home;         /* whose lock guards it */
    bool precedes_stores;  /* a batch that a fence has put ahead of its origin's later stores */
    uint64_t issued, done; /* times of its origin */
};

static inline struct race_operation *race_operation(race_ref operation)
{
    return race_at(operation);
}

/* A copy of `model` with one user, at the PE whose lock is held. It takes over the references. */
race_ref sim_race_operation_new(const struct race_operation *model);

/* An operation that this thread issues now, and that is done when its call returns. */
struct race_operation sim_race_blocking(race_site site, int target);

/* With its home's lock held. */
static inline race_ref race_keep(race_ref operation)
{
    race_operation(operation)->users++;
    return operation;
}

/* With any lock held, or none. */
void sim_race_drop(race_ref operation);

/* Gives up the lock, after dropping what had to wait for another. */
void sim_race_unlock(void);

void sim_race_follow(race_ref later, race_ref earlier);

/* Makes this thread a witness of the operation and of the earlier ones. */
void sim_race_witness(race_ref operation);

/* Whether any thread knows it to be done. */
bool sim_race_has_witness(race_ref operation);

bool sim_race_has_known_witness(const struct race_operation *operation);

/* Needs no lock, only that the operation be kept. */
static inline bool race_is_known(race_ref operation)
{
    for (; operation; operation = race_operation(operation)->parent) {
        const struct race_operation *const own = race_operation(operation);
        if (__atomic_load_n(&own->done, __ATOMIC_RELAXED) <= sim_race_clock[own->origin] ||
            (__atomic_load_n(&own->witnesses, __ATOMIC_RELAXED) && sim_race_has_known_witness(own)))
            return true;
    }
    return false;
}

#endif
