/* An estimate of the chip's time for communication, in cycles. Pure functions over one table. */
#ifndef HOST_TOOLS_PROFILE_COST_H
#define HOST_TOOLS_PROFILE_COST_H

#include "sim/segment/profile_counters.h"

/* For the core that makes these transfers, with the links to itself. No hops cost nothing. */
double host_cost_on_mesh(enum sim_way way, uint32_t hops, struct sim_volume volume);
double host_cost_off_mesh(enum sim_way way, struct sim_volume volume);

/* For one link to carry these bytes, whoever sends them. */
double host_cost_of_link(uint64_t bytes);

/* Cores work side by side, so all is done when the slowest of them and the busiest link are. */
double host_cost_together(double slowest_core, uint64_t busiest_link_bytes);

#endif
