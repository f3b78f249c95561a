/* --profile for e-lib, which names memory by its address on the chip. */
#ifndef SIM_CHIP_COUNT_H
#define SIM_CHIP_COUNT_H

#include "sim/pe/count.h"

/* Whether an access to this address leaves the core. */
bool sim_exact_is_remote(uintptr_t address);

/* A copy by this core's loads and stores. */
void sim_exact_count_copy(const struct sim_count *count, enum sim_traffic traffic, uintptr_t to,
                          uintptr_t from, size_t bytes);

void sim_exact_count_dma(const struct sim_count *count, uintptr_t to, uintptr_t from,
                         struct sim_volume volume);

#endif
