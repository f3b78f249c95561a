/* What differs between the address maps in a core's process. A library is linked with one. */
#ifndef SIM_MEMORY_MAP_H
#define SIM_MEMORY_MAP_H

#include "sim/segment/segment.h"

/* The mesh for a program that runs by itself. */
bool sim_map_plan_singleton(struct sim_plan *plan, char error[SIM_ERROR_BYTES]);

/* Maps the windows, and this core's over its globals; fills in sim_self's part for them. */
bool sim_map_attach(char error[SIM_ERROR_BYTES]);

#endif
