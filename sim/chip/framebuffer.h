/* The host program's framebuffer, which a core reaches at its physical address. */
#ifndef SIM_CHIP_FRAMEBUFFER_H
#define SIM_CHIP_FRAMEBUFFER_H

#include "sim/segment/chip.h"

/* Does nothing for a core that has no host. */
void sim_framebuffer_map(void);

/* As sim_exact_explain, for an address from SIM_FRAMEBUFFER_ADDRESS on. */
bool sim_framebuffer_explain(uintptr_t address, size_t bytes, char reason[SIM_ERROR_BYTES]);

#endif
