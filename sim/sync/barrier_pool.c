/* Finding a group's meeting: each core keeps a list of those whose first member it is. */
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

static struct sim_barrier *add_entry(struct sim_core *host)
{
    const uint32_t index = sim_add(&sim_self.segment.header->barriers_used, 1);
    if (index >= SIM_BARRIERS)
        sim_fail(SIM_EXIT_FAILURE, "more than %d groups are in collectives at once", SIM_BARRIERS);
    struct sim_barrier *const barrier = &sim_self.segment.barrier_pool[index];
    barrier->next = host->first_barrier;
    host->first_barrier = index + 1;
    return barrier;
}

static struct sim_barrier *find_entry(struct sim_core *host, const struct sim_set *set,
                                      uint64_t key)
{
    struct sim_barrier *vacant = NULL;
    for (uint32_t link = host->first_barrier; link != 0;) {
        struct sim_barrier *const barrier = &sim_self.segment.barrier_pool[link - 1];
        if (is_for(barrier, set, key))
            return barrier;
        if (sim_load(&barrier->users) == 0)
            vacant = barrier;
        link = barrier->next;
    }
    if (!vacant)
        vacant = add_entry(host);
    vacant->key = key;
    vacant->set = *set;
    return vacant;
}

/* A PE stays in the entries that it used last, to find them without a lock. Threads only read this.
 */
static struct {
    struct sim_barrier *barrier;
    struct sim_set set;
    uint64_t key;
} kept[4];

enum {
    KEPT = sizeof kept / sizeof *kept
};

static void keep(struct sim_barrier *barrier)
{
    static size_t oldest;
    if (kept[oldest].barrier)
        sim_add(&kept[oldest].barrier->users, (uint32_t)-1);
    kept[oldest].barrier = barrier;
    kept[oldest].set = barrier->set;
    kept[oldest].key = barrier->key;
    oldest = (oldest + 1) % KEPT;
}

struct sim_barrier *sim_barrier_get(const struct sim_set *set, uint64_t key)
{
    if (key == SIM_WORLD_KEY)
        return &sim_self.cores[0].world;
    for (size_t i = 0; i < KEPT; i++)
        if (kept[i].key == key && memcmp(&kept[i].set, set, sizeof *set) == 0)
            return kept[i].barrier;
    struct sim_core *const host = sim_core_of(set->start);
    sim_wait_for_lock(&host->barriers_lock);
    struct sim_barrier *const barrier = find_entry(host, set, key);
    sim_add(&barrier->users, 1);
    sim_store(&host->barriers_lock, 0);
    if (__libc_single_threaded)
        keep(barrier);
    return barrier;
}

void sim_barrier_put(struct sim_barrier *barrier)
{
    bool stays = barrier == &sim_self.cores[0].world;
    for (size_t i = 0; i < KEPT; i++)
        stays |= kept[i].barrier == barrier;
    if (!stays)
        sim_add(&barrier->users, (uint32_t)-1);
}
