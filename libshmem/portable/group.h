/* The group that a collective call names: a team, or an active set. */
#ifndef LIBSHMEM_PORTABLE_GROUP_H
#define LIBSHMEM_PORTABLE_GROUP_H

#include "libshmem/portable/algorithm.h"

static inline void osh_group_sync(const struct osh_group *group)
{
    OSH_ALGORITHM(barrier, group);
}

static inline void osh_world_sync(void)
{
    if (PORT_BARE)
        osh_dissemination_barrier();
    else
        osh_group_sync(osh_world());
}

static inline void osh_world_barrier(void)
{
    port_complete(SIM_CTX_DEFAULT, PORT_EVERY_PE);
    osh_world_sync();
}

/* Its rank is -1, or its size 0, if the caller is not a member. */
struct osh_group osh_active_set(const struct osh_members *members);

static inline struct osh_group osh_group_of(const struct osh_members *members)
{
    return members->is_active_set ? osh_active_set(members) : osh_team_find(members->team)->group;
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

#endif
