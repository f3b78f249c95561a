/* Finding a group's meeting: each core keeps a list of those whose first member it is. */
#include "sim/meeting.h"

#include <sys/single_threaded.h>

#include "sim/atomic.h"
#include "sim/report.h"
#include "sim/wait.h"

static bool is_for(const struct sim_meeting *meeting, const struct sim_set *set, uint64_t key)
{
    return meeting->key == key && meeting->set.stride == set->stride &&
           meeting->set.size == set->size;
}

static struct sim_meeting *add_entry(struct sim_core *host)
{
    const uint32_t index = sim_add(&sim_self.segment.header->meetings_used, 1);
    if (index >= SIM_MEETINGS)
        sim_fail(SIM_EXIT_FAILURE, "more than %d groups are in collectives at once", SIM_MEETINGS);
    struct sim_meeting *const meeting = &sim_self.segment.meetings[index];
    meeting->next = host->first_meeting;
    host->first_meeting = index + 1;
    return meeting;
}

static struct sim_meeting *find_entry(struct sim_core *host, const struct sim_set *set,
                                      uint64_t key)
{
    struct sim_meeting *vacant = NULL;
    for (uint32_t link = host->first_meeting; link != 0;) {
        struct sim_meeting *const meeting = &sim_self.segment.meetings[link - 1];
        if (is_for(meeting, set, key))
            return meeting;
        if (sim_load(&meeting->users) == 0)
            vacant = meeting;
        link = meeting->next;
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
    struct sim_meeting *meeting;
    struct sim_set set;
    uint64_t key;
} kept[4];

enum {
    KEPT = sizeof kept / sizeof *kept
};

static void keep(struct sim_meeting *meeting)
{
    static size_t oldest;
    if (kept[oldest].meeting)
        sim_add(&kept[oldest].meeting->users, (uint32_t)-1);
    kept[oldest].meeting = meeting;
    kept[oldest].set = meeting->set;
    kept[oldest].key = meeting->key;
    oldest = (oldest + 1) % KEPT;
}

struct sim_meeting *sim_meeting_join(const struct sim_set *set, uint64_t key)
{
    if (key == SIM_WORLD_KEY)
        return &sim_self.cores[0].world;
    for (size_t i = 0; i < KEPT; i++)
        if (kept[i].key == key && memcmp(&kept[i].set, set, sizeof *set) == 0)
            return kept[i].meeting;
    struct sim_core *const host = sim_core_of(set->start);
    sim_wait_for_lock(&host->meetings_lock);
    struct sim_meeting *const meeting = find_entry(host, set, key);
    sim_add(&meeting->users, 1);
    sim_store(&host->meetings_lock, 0);
    if (__libc_single_threaded)
        keep(meeting);
    return meeting;
}

void sim_meeting_leave(struct sim_meeting *meeting)
{
    bool stays = meeting == &sim_self.cores[0].world;
    for (size_t i = 0; i < KEPT; i++)
        stays |= kept[i].meeting == meeting;
    if (!stays)
        sim_add(&meeting->users, (uint32_t)-1);
}
