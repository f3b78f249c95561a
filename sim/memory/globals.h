/* Moving the executable's global variables into its core's window. */
#ifndef SIM_MEMORY_GLOBALS_H
#define SIM_MEMORY_GLOBALS_H

#include "sim/pe/self.h"

/* False if dlopen brought the library in: a running program's stores would be lost in the move. */
bool sim_globals_can_be_shared(void);

/* Lists their pages, with offsets packed from 0, and returns how many bytes that takes. */
uint64_t sim_globals_find(struct sim_region regions[SIM_REGIONS]);

/*
 * Copies a region to its offset in this core's window, and maps that over it. If it is shared
 * already, `from` is its place in the segment, which is freed; else 0.
 */
bool sim_globals_share(const struct sim_region *region, uint64_t from, char error[SIM_ERROR_BYTES]);

/* Whether these bytes are the executable's and never change, and so are alike on every PE. */
bool sim_globals_are_constant(const volatile void *address, size_t bytes);

/* Whether the address is anywhere in the executable. */
bool sim_globals_contain(const void *address);

/* Differs between two executables, but not between copies of one. Never 0. */
uint64_t sim_globals_fingerprint(void);

#endif
