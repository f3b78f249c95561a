/* What the twin build found out about this program, and the findings that follow from it. */
#ifndef SIM_CHIP_TWIN_TWIN_H
#define SIM_CHIP_TWIN_TWIN_H

#include "sim/chip/program.h"
#include "sim/segment/sram_map.h"

extern struct sim_sram_map sim_twin __attribute__((visibility("hidden")));

void sim_twin_load(void);

/* Before main: the twin did not link, or its stack reaches something. */
void sim_twin_check_program(void);

/* The instruction at `code` has reached SRAM by its local address for the first time. */
void sim_twin_check_instruction(uintptr_t address, uintptr_t code);

/* The library call that this core is in uses these bytes, of any memory. */
void sim_twin_check_buffer(uintptr_t address, size_t bytes);

/* The program's own calls of malloc and its kin; see wrappers.c. `block` may be null. */
SIM_EXPORTED void sim_twin_allocated(uintptr_t block, size_t bytes, const void *site);
SIM_EXPORTED void sim_twin_freed(uintptr_t block);

#endif
