/*
 * The frame of every collective: all members come, a crew of them moves the data, all leave. On
 * the mesh each member is its own crew, as pushing is cheap there. On the host a few act for all,
 * so that each core is scheduled about once and few processes need page tables for the others.
 */
#ifndef LIBSHMEM_PORTABLE_GROUP_H
#define LIBSHMEM_PORTABLE_GROUP_H

#include "libshmem/portable/order.h"
#include "libshmem/portable/team.h"

/* Where writes are posted, this also drains the caller's. */
void osh_group_sync(const struct osh_group *group);
void osh_world_barrier(void);

static inline bool osh_is_active_set(const struct osh_members *members)
{
    return members->team == SIM_HANDLE_INVALID &&
           ((uintptr_t)members->psync | (unsigned)members->size);
}

/* Its rank is -1, or its size 0, if the caller is not a member. */
struct osh_group osh_active_set(const struct osh_members *members);

static inline struct osh_group osh_group_of(const struct osh_members *members)
{
    return osh_is_active_set(members) ? osh_active_set(members)
                                      : osh_team_find(members->team)->group;
}

static inline bool osh_group_has_caller(const struct osh_group *group)
{
    return group->set.size > 0 && group->rank >= 0;
}

static inline struct sim_event osh_group_event(enum sim_event_kind kind,
                                               const struct osh_members *members,
                                               const struct osh_group *group, const void *dest,
                                               const void *source, size_t count, sim_flags flags)
{
    return (struct sim_event){.kind = kind,
                              .flags = flags,
                              .team = members->team,
                              .set = group->set,
                              .set_key = group->words,
                              .dest = dest,
                              .source = source,
                              .count = count,
                              .psync = members->psync};
}

struct osh_crew {
    int size;
    int index;      /* the caller's place in it, or -1 */
    int first, end; /* the ranks that the caller acts for */
};

struct osh_crew osh_host_crew_gather(const struct osh_group *group, size_t bytes);

/* Returns in the crew when every member has come. `bytes` are to be moved for each member. */
static inline struct osh_crew osh_crew_gather(const struct osh_group *group, size_t bytes)
{
    if (port_meets())
        return osh_host_crew_gather(group, bytes);
    osh_group_sync(group);
    return (struct osh_crew){group->set.size, group->rank, group->rank, group->rank + 1};
}

/* Returns in every member when the crew's writes have all landed. */
static inline void osh_crew_dismiss(const struct osh_group *group, const struct osh_crew *crew)
{
    if (!port_meets() || crew->size > 1)
        osh_group_sync(group);
    else if (crew->index == 0)
        port_dismiss(&group->set, group->words);
}

#endif
