/* The table of the teams that a program makes. Only a program that splits one links this. */
#include "libshmem/portable/team.h"

struct osh_team_entry osh_made_teams[PORT_TEAMS - OSH_FIRST_MADE_SLOT];
size_t osh_team_slots_used;

int osh_made_team_member(size_t slot, int rank)
{
    return sim_set_member(&osh_made_teams[slot - OSH_FIRST_MADE_SLOT].group.set, rank);
}

void osh_forget_made_teams(void)
{
    for (size_t slot = OSH_FIRST_MADE_SLOT; slot < osh_team_slots_used; slot++)
        osh_made_teams[slot - OSH_FIRST_MADE_SLOT].handle = SIM_HANDLE_INVALID;
}
