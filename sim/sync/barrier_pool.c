/*
 * Finds a group's barrier. The world has its own. Any other borrows an entry from a list that its
 * first member's core keeps, under `barriers_lock`. An entry is held (users > 0) or vacant, and
 * only a vacant one is given to another group. `users` rises only under the lock. Its fall pairs
 * with the load in find_entry, so all have finished with the entry and its bounce buffer.
 */
#include "sim/sync/barrier.h"

#include <sys/single_threaded.h>

#include "sim/pe/report.h"
#include "sim/sync/wait.h"
#include "sim/util/atomic.h"

static bool is_for(const struct sim_barrier *barrier, const struct sim_set *set, uint64_t key)
{
    return barrier->key == key && barrier->set.stride == set->stride &&
           barrier->set.size == set->size;
}

static struct sim_barrier *add_entry(struct sim_core *owner)
{
    const uint32_t index = sim_add(&sim_self.segment.common->barriers_used, 1);
    if (index >= SIM_BARRIERS)
        sim_fail(SIM_EXIT_FAILURE, "more than %d groups are in collectives at once", SIM_BARRIERS);
    struct sim_barrier *const barrier = &sim_self.segment.barrier_pool[index];
    barrier->next = owner->first_barrier;
    owner->first_barrier = index + 1;
    return barrier;
}

static struct sim_barrier *find_entry(struct sim_core *owner, const struct sim_set *set,
                                      uint64_t key)
{
    struct sim_barrier *vacant = NULL;
    for (uint32_t link = owner->first_barrier; link != 0;) {
        struct sim_barrier *const barrier = &sim_self.segment.barrier_pool[link - 1];
        if (is_for(barrier, set, key))
            return barrier;
        if (sim_load(&barrier->users) == 0)
            vacant = barrier;
        link = barrier->next;
    }
    if (!vacant)
        vacant = add_entry(owner);
    vacant->key = key;
    vacant->set = *set;
    return vacant;
}

/* Held, so as to be found without the lock. It no longer changes once the PE has threads. */
static struct {
    struct sim_barrier *barrier;
    struct sim_set set;
    uint64_t key;
} cache[4];

enum {
    CACHED = sizeof cache / sizeof *cache
};

static void add_to_cache(struct sim_barrier *barrier)
{
    static size_t oldest;
    if (cache[oldest].barrier)
        sim_add(&cache[oldest].barrier->users, (uint32_t)-1);
    cache[oldest].barrier = barrier;
    cache[oldest].set = barrier->set;
    cache[oldest].key = barrier->key;
    oldest = (oldest + 1) % CACHED;
}

struct sim_barrier *sim_barrier_get(const struct sim_set *set, uint64_t key)
{
    if (set->size <= 1)
        return NULL;
    if (key == SIM_WORLD_KEY)
        return &sim_self.cores[0].world;
    for (size_t i = 0; i < CACHED; i++)
        if (cache[i].key == key && memcmp(&cache[i].set, set, sizeof *set) == 0)
            return cache[i].barrier;
    struct sim_core *const owner = sim_core_of(set->start);
    sim_wait_for_lock(&owner->barriers_lock);
    struct sim_barrier *const barrier = find_entry(owner, set, key);
    sim_add(&barrier->users, 1);
    sim_store(&owner->barriers_lock, 0);
    if (__libc_single_threaded)
        add_to_cache(barrier);
    return barrier;
}

void sim_barrier_put(struct sim_barrier *barrier)
{
    if (!barrier || barrier == &sim_self.cores[0].world)
        return;
    for (size_t i = 0; i < CACHED; i++)
        if (cache[i].barrier == barrier)
            return;
    sim_add(&barrier->users, (uint32_t)-1);
}
