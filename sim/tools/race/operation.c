#include "sim/tools/race/operation.h"

#include "sim/util/atomic.h"

struct witness {
    race_ref next;
    race_thread_id thread;
    uint64_t time;
};

_Static_assert(sizeof(struct race_operation) <= (size_t)RACE_SMALL_UNITS * RACE_UNIT,
               "it is small");

static race_ref *deferred;
static size_t deferred_count;

race_ref sim_race_operation_new(const struct race_operation *model)
{
    const race_ref operation = sim_race_allocate(sizeof *model);
    struct race_operation *const own = race_operation(operation);
    *own = *model;
    own->users = 1;
    own->earlier = own->later = own->witnesses = 0;
    own->home = (uint16_t)sim_race_area.held;
    return operation;
}

struct race_operation sim_race_blocking(race_site site, int target)
{
    const uint64_t now = race_now();
    return (struct race_operation){.site = site,
                                   .origin = sim_race_self->id,
                                   .target = (uint16_t)target,
                                   .issued = now,
                                   .done = now};
}

static void destroy(race_ref operation)
{
    const struct race_operation *const own = race_operation(operation);
    if (own->earlier)
        race_operation(own->earlier)->later = own->later;
    if (own->later)
        race_operation(own->later)->earlier = own->earlier;
    for (race_ref witness = own->witnesses, next; witness; witness = next) {
        next = ((const struct witness *)race_at(witness))->next;
        sim_race_free(witness, sizeof(struct witness));
    }
    sim_race_snapshot_drop(own->clock);
    sim_race_free(operation, sizeof *own);
}

void sim_race_drop(race_ref operation)
{
    while (operation) {
        struct race_operation *const own = race_operation(operation);
        if (own->home != sim_race_area.held) {
            deferred = sim_race_grow(deferred, deferred_count, sizeof *deferred);
            deferred[deferred_count++] = operation;
            return;
        }
        if (--own->users > 0)
            return;
        const race_ref parent = own->parent;
        destroy(operation);
        operation = parent;
    }
}

void sim_race_unlock(void)
{
    while (deferred_count > 0) {
        const race_ref operation = deferred[--deferred_count];
        race_hold(race_operation(operation)->home);
        sim_race_drop(operation);
    }
    race_hold(-1);
}

void sim_race_follow(race_ref later, race_ref earlier)
{
    if (!earlier || race_operation(earlier)->later || race_operation(later)->earlier)
        return;
    race_operation(earlier)->later = later;
    race_operation(later)->earlier = earlier;
}

void sim_race_witness(race_ref operation)
{
    const uint64_t now = race_now();
    for (; operation && !race_is_known(operation); operation = race_operation(operation)->earlier) {
        struct race_operation *const own = race_operation(operation);
        if (own->origin == sim_race_self->id) {
            __atomic_store_n(&own->done, now, __ATOMIC_RELAXED);
            continue;
        }
        const race_ref witness = sim_race_allocate(sizeof(struct witness));
        *(struct witness *)race_at(witness) =
            (struct witness){own->witnesses, sim_race_self->id, now};
        sim_store(&own->witnesses, witness);
    }
}

bool sim_race_has_witness(race_ref operation)
{
    for (; operation; operation = race_operation(operation)->parent) {
        const struct race_operation *const own = race_operation(operation);
        if (__atomic_load_n(&own->done, __ATOMIC_RELAXED) != RACE_NEVER ||
            sim_load(&own->witnesses))
            return true;
    }
    return false;
}

bool sim_race_has_known_witness(const struct race_operation *operation)
{
    for (race_ref link = sim_load(&operation->witnesses); link;) {
        const struct witness *const witness = race_at(link);
        if (witness->time <= sim_race_clock[witness->thread])
            return true;
        link = witness->next;
    }
    return false;
}
