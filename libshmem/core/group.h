/*
 * The frame of every collective: all members come, a crew of them moves the data, all leave. On
 * the mesh each member is its own crew, as pushing is cheap there. On the host a few act for all,
 * so that each core is scheduled about once and few processes need page tables for the others.
 */
#ifndef CORE_GROUP_H
#define CORE_GROUP_H

#include "libshmem/core/order.h"
#include "libshmem/core/team.h"

/* Where writes are posted, this also drains the caller's. */
void core_group_sync(const struct core_group *group);
void core_world_barrier(void);

static inline bool core_is_active_set(const struct core_members *members)
{
    return members->team == SIM_HANDLE_INVALID &&
           ((uintptr_t)members->psync | (unsigned)members->size);
}

/* Its rank is -1, or its size 0, if the caller is not a member. */
struct core_group core_active_set(const struct core_members *members);

static inline struct core_group core_group_of(const struct core_members *members)
{
    return core_is_active_set(members) ? core_active_set(members)
                                       : core_team_find(members->team)->group;
}

static inline bool core_group_has_caller(const struct core_group *group)
{
    return group->set.size > 0 && group->rank >= 0;
}

static inline struct sim_event core_group_event(enum sim_event_kind kind,
                                                const struct core_members *members,
                                                const struct core_group *group, const void *dest,
                                                const void *source, size_t count, sim_how how)
{
    return (struct sim_event){.kind = kind,
                              .how = how,
                              .team = members->team,
                              .set = group->set,
                              .set_key = group->words,
                              .dest = dest,
                              .source = source,
                              .count = count,
                              .psync = members->psync};
}

struct core_crew {
    int size;
    int index;      /* the caller's place in it, or -1 */
    int first, end; /* the ranks that the caller acts for */
};

struct core_crew core_host_crew_gather(const struct core_group *group, size_t bytes);

/* Returns in the crew when every member has come. `bytes` are to be moved for each member. */
static inline struct core_crew core_crew_gather(const struct core_group *group, size_t bytes)
{
    if (port_meets())
        return core_host_crew_gather(group, bytes);
    core_group_sync(group);
    return (struct core_crew){group->set.size, group->rank, group->rank, group->rank + 1};
}

/* Returns in every member when the crew's writes have all landed. */
static inline void core_crew_dismiss(const struct core_group *group, const struct core_crew *crew)
{
    if (!port_meets() || crew->size > 1)
        core_group_sync(group);
    else if (crew->index == 0)
        port_dismiss(&group->set, group->words);
}

#endif
