/* The tables that every program links. osh_init fills them in. */
#include "libshmem/portable/team.h"

struct osh_control osh_control;
struct osh_team_entry osh_predefined_teams[OSH_FIRST_MADE_SLOT] = {
    [SIM_TEAM_WORLD].group.set.stride = 1, [SIM_TEAM_SHARED].group.set.stride = 1};
