/* Findings and levels by the names that users type. */
#ifndef HOST_TOOLS_FINDINGS_NAMES_H
#define HOST_TOOLS_FINDINGS_NAMES_H

#include "host/util/util.h"

/* Case does not matter, and `_` is as good as `-`. */
bool host_finding_named(const char *name, enum sim_finding *finding, char error[SIM_ERROR_BYTES]);

/* False, with the reason, if a program cannot go on after that finding. */
bool host_finding_is_survivable(enum sim_finding finding, char error[SIM_ERROR_BYTES]);

const char *host_level_name(enum sim_level level);

#endif
