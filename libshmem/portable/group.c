/* Barriers, and the frame of the other collectives. */
#include "libshmem/portable/group.h"

static bool flag_is_up(void *flag)
{
    return port_load_own(flag, 1) != 0;
}

static void take_flag(port_offset flag)
{
    void *const own = port_own(flag);
    port_wait(flag_is_up, own, flag, 1);
    *(volatile uint8_t *)own = 0;
}

/* The flag's reader waits for it, so no later quiet need: the target is not marked dirty. */
static void raise_flag(int pe, port_offset flag)
{
    static const uint8_t up = 1;
    port_put(SIM_CTX_LIBRARY, pe, flag, &up, 1);
}

/*
 * Up a binomial tree and down again, a flag for each level. A flag is lowered before the message
 * that allows its next raising is sent, so none is lost, and a pSync is left as it was found.
 * Flags reach most members by way of others, so the caller's earlier writes must land first.
 */
static void mesh_sync(const struct osh_group *group)
{
    osh_drain_all();
    const int me = port_my_pe(), rank = group->rank, size = group->set.size;
    port_offset flag = group->words + offsetof(struct osh_sync_words, flags);
    int span = 1, step = group->set.stride;
    for (; span < size && !(rank & span); span *= 2, step *= 2, flag++)
        if (rank + span < size)
            take_flag(flag);
    if (rank != 0) {
        raise_flag(me - step, flag);
        take_flag(flag);
    }
    while (span > 1) {
        span >>= 1, step >>= 1, flag--;
        if (rank + span < size)
            raise_flag(me + step, flag);
    }
}

void osh_group_sync(const struct osh_group *group)
{
    if (port_meets())
        port_meet(&group->set, group->words);
    else
        mesh_sync(group);
}

void osh_world_barrier(void)
{
    port_complete(SIM_CTX_DEFAULT, PORT_EVERY_PE);
    osh_group_sync(osh_world());
}

struct osh_group osh_active_set(const struct osh_members *members)
{
    const int start = members->start, size = members->size, pes = port_pe_count();
    /* A set of one may give any stride. A stride of 0 stands for one that is out of range. */
    const unsigned shift =
        size == 1 && members->log_stride >= 0 ? 0 : (unsigned)members->log_stride;
    struct osh_group group = {.set = {start, shift < 16 ? 1 << shift : 0, size},
                              .rank = -1,
                              .words = port_offset_of(members->psync)};
    const unsigned last = (unsigned)size - 1, distance = (unsigned)port_my_pe() - (unsigned)start;
    if (shift < 16 && (unsigned)start < (unsigned)pes &&
        last <= (unsigned)(pes - 1 - start) >> shift && distance <= last << shift &&
        distance >> shift << shift == distance)
        group.rank = (int)(distance >> shift);
    return group;
}

struct osh_crew osh_host_crew_gather(const struct osh_group *group, size_t bytes)
{
    const int members = group->set.size, workers = port_workers(members, bytes);
    if (workers == 1)
        return port_gather(&group->set, group->words) ? (struct osh_crew){1, 0, 0, members}
                                                      : (struct osh_crew){1, -1, 0, 0};
    osh_group_sync(group);
    /* Worker i is rank i * members / workers, and acts for those up to the next one. */
    const int index = (group->rank * workers + members - 1) / members;
    if (index * members / workers != group->rank)
        return (struct osh_crew){.size = workers, .index = -1};
    return (struct osh_crew){workers, index, group->rank, (index + 1) * members / workers};
}

void osh_barrier_all(void)
{
    if (port_fast_barrier())
        return;
    struct sim_event event = osh_world_event(SIM_EVENT_BARRIER);
    port_begin(&event);
    osh_world_barrier();
    port_end(&event, 0);
}

static int synchronize(enum sim_event_kind kind, const struct osh_members *members)
{
    const struct osh_group group = osh_group_of(members);
    struct sim_event event = osh_group_event(kind, members, &group, NULL, NULL, 0, 0);
    port_begin(&event);
    const bool member = osh_group_has_caller(&group);
    if (kind == SIM_EVENT_BARRIER)
        port_complete(SIM_CTX_DEFAULT, PORT_EVERY_PE);
    if (member)
        osh_group_sync(&group);
    port_end(&event, !member);
    return !member;
}

void osh_barrier(const struct osh_members *members)
{
    synchronize(SIM_EVENT_BARRIER, members);
}

int osh_sync(const struct osh_members *members)
{
    return synchronize(SIM_EVENT_SYNC, members);
}
