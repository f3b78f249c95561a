/* Questions about teams. */
#include "libshmem/core/team.h"

uintptr_t core_new_handle(size_t slot)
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

int core_set_rank(const struct sim_set *set, int pe)
{
    if (set->size <= 0)
        return -1;
    const int distance = pe - set->start, rank = distance / set->stride;
    return distance % set->stride == 0 && rank >= 0 && rank < set->size ? rank : -1;
}

/* Null for the invalid team. */
static const struct core_team_entry *query(core_team team)
{
    core_emit(core_team_event(SIM_EVENT_TEAM_QUERY, team));
    const struct core_team_entry *const entry = core_team_find(team);
    return entry->handle != SIM_HANDLE_INVALID ? entry : NULL;
}

int core_team_my_pe(core_team team)
{
    const struct core_team_entry *const entry = query(team);
    return entry ? entry->group.rank : -1;
}

int core_team_pe_count(core_team team)
{
    const struct core_team_entry *const entry = query(team);
    return entry ? entry->group.set.size : -1;
}

int core_team_contexts(core_team team)
{
    const struct core_team_entry *const entry = query(team);
    return entry ? entry->contexts : -1;
}

int core_team_translate(core_team from, int pe, core_team to)
{
    const struct core_team_entry *const source = query(from), *const dest = query(to);
    if (!source || !dest || pe < 0 || pe >= source->group.set.size)
        return -1;
    return core_set_rank(&dest->group.set, sim_set_member(&source->group.set, pe));
}
