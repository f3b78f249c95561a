/* A profile of one workgroup, from before its cores start until after they have gone. */
#ifndef HOST_TOOLS_PROFILE_PROFILE_H
#define HOST_TOOLS_PROFILE_PROFILE_H

#include <stdio.h>

#include "sim/segment/segment.h"

/* Names the folder for a board's profile: host programs have no oshrun to ask. */
#define HOST_PROFILE_VARIABLE "EPIMESH_PROFILE"

/* What --profile-callers sets. */
#define HOST_CALLERS_VARIABLE "EPIMESH_PROFILE_CALLERS"

bool host_profile_parse_callers(const char *text, uint64_t *callers, char error[SIM_ERROR_BYTES]);

struct host_profile;

/* Makes room in a mesh for the cores' counters. */
void host_profile_plan(struct sim_plan *plan);

/* Null with the cause in `error`. The cores must then be started with SIM_OPTION_PROFILE. */
struct host_profile *host_profile_open(const char *folder, const struct sim_segment *segment,
                                       const struct sim_workgroup *group,
                                       char error[SIM_ERROR_BYTES]);

/* Writes the files, prints a digest or what went wrong, and frees the profile. */
bool host_profile_finish(struct host_profile *profile, const char *program, int status,
                         FILE *report);

#endif
