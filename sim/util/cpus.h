/* How much of the machine this process may use. */
#ifndef SIM_UTIL_CPUS_H
#define SIM_UTIL_CPUS_H

#include <stdint.h>

/* The CPUs in its affinity mask; at least 1. */
uint32_t sim_cpus_allowed(void);

/* The whole CPUs that its cgroups' tightest quota pays for, at least 1; UINT32_MAX if none. */
uint32_t sim_cpus_quota(void);

#endif
