/*
 * The core's memory again, at a distance: the base of the segment through which SRAM is reached.
 * It starts with the core's own window, less the first page so that null pointers still fault.
 * Other cores, DRAM and constants are added as they are used, so that an instruction which turns
 * from SRAM to those and back need not fault each time.
 */
#ifndef SIM_CHIP_MIRROR_H
#define SIM_CHIP_MIRROR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct sim_mirror {
    uintptr_t base; /* 0 if it could not be mapped */
    size_t bytes;
};

struct sim_mirror sim_mirror_create(void);

/* Adds the page of an address that is not local. False for private memory, or none. */
bool sim_mirror_add(uintptr_t address, bool is_constant);

/* Whether this is only reserved, as the image of a core that does not exist. */
bool sim_mirror_is_spare(uintptr_t address);

#endif
