/* What differs between the address maps in a core's process. A library is linked with one. */
#ifndef SIM_MEMORY_MAP_H
#define SIM_MEMORY_MAP_H

#include "sim/segment/segment.h"
#include "sim/util/string.h"

/* The mesh for a program that runs by itself. */
bool sim_map_plan_singleton(struct sim_plan *plan, char error[SIM_ERROR_BYTES]);

/*
 * These map the windows, and this core's over its globals, and fill in sim_self's part for them.
 * The first does only what holds for the whole workgroup, as a fork server may fork after it.
 */
bool sim_map_open(char error[SIM_ERROR_BYTES]);
bool sim_map_attach(char error[SIM_ERROR_BYTES]);

/* A map may set this to say why an address faulted. It returns an empty string if it cannot. */
extern struct sim_string (*sim_map_explain_fault)(const void *address);

/* Likewise, why it has no memory for all of a call's buffer. It returns false if it cannot. */
extern bool (*sim_map_explain_range)(uintptr_t address, size_t bytes, char reason[SIM_ERROR_BYTES]);

/* A map may set this to be shown the valid buffers that the checks have looked at. */
extern void (*sim_map_see_buffer)(const void *address, size_t bytes);

#endif
