/* The predefined teams. */
#include "libshmem/portable/team.h"

struct osh_control osh_control;
struct osh_team_entry osh_predefined_teams[OSH_FIRST_MADE_SLOT];

void osh_describe_predefined_teams(void)
{
    for (osh_team team = SIM_TEAM_WORLD; team <= SIM_TEAM_SHARED; team++) {
        struct osh_team_entry *const entry = &osh_predefined_teams[team];
        const bool alone = team == SIM_TEAM_SHARED && !port_shares_memory();
        if (alone)
            entry->group.set.start = port_my_pe();
        entry->group.set.stride = 1;
        entry->group.extent = entry->group.set.size = alone ? 1 : port_pe_count();
        entry->group.rank = alone ? 0 : port_my_pe();
        entry->group.words =
            osh_control_offset() + (team - SIM_TEAM_WORLD) * sizeof(struct osh_sync_words);
        entry->handle = team;
    }
}
