/* Questions about teams. */
#include "libshmem/portable/team.h"

uintptr_t osh_new_handle(size_t slot)
{
    static uintptr_t serial;
    port_lock_tables();
    serial += (uintptr_t)1 << SIM_HANDLE_SLOT_BITS;
    if (serial == 0) /* the predefined handles' */
        serial = (uintptr_t)1 << SIM_HANDLE_SLOT_BITS;
    const uintptr_t handle = serial | slot;
    port_unlock_tables();
    return handle;
}

int osh_set_rank(const struct sim_set *set, int pe)
{
    if (set->size <= 0)
        return -1;
    const int distance = pe - set->start, rank = distance / set->stride;
    return distance % set->stride == 0 && rank >= 0 && rank < set->size ? rank : -1;
}

const struct osh_group *osh_team_group(osh_team team)
{
    const struct osh_team_entry *const entry = osh_team_find(team);
    return entry->handle != SIM_HANDLE_INVALID ? &entry->group : NULL;
}

/* Null for the invalid team. */
static const struct osh_team_entry *query(osh_team team)
{
    osh_emit(osh_team_event(SIM_EVENT_TEAM_QUERY, team));
    const struct osh_team_entry *const entry = osh_team_find(team);
    return entry->handle != SIM_HANDLE_INVALID ? entry : NULL;
}

int osh_team_my_pe(osh_team team)
{
    const struct osh_team_entry *const entry = query(team);
    return entry ? entry->group.rank : -1;
}

int osh_team_pe_count(osh_team team)
{
    const struct osh_team_entry *const entry = query(team);
    return entry ? entry->group.set.size : -1;
}

int osh_team_contexts(osh_team team)
{
    const struct osh_team_entry *const entry = query(team);
    return entry ? entry->contexts : -1;
}

int osh_team_translate(osh_team from, int pe, osh_team to)
{
    const struct osh_team_entry *const source = query(from), *const dest = query(to);
    if (!source || !dest || pe < 0 || pe >= source->group.set.size)
        return -1;
    return osh_set_rank(&dest->group.set, sim_set_member(&source->group.set, pe));
}
