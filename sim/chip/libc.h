/* What the functions that stand in front of the C library's share. */
#ifndef SIM_CHIP_LIBC_H
#define SIM_CHIP_LIBC_H

#include "sim/chip/exact.h"
#include "sim/chip/sram.h"

/* The C library's own function of this name. */
void *sim_libc_find(const char *name);

/* The global address for one in SRAM, and any other as it is. */
static inline uintptr_t sim_libc_reachable(uintptr_t address)
{
    return sim_sram_has(address) ? sim_chip_address(sim_self.slot, address) : address;
}

#endif
