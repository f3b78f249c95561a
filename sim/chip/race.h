/*
 * --race on the exact map: finds accesses of two cores that nothing orders. Without --race these
 * do nothing. An address is local or global, and a library call's site is sim_call's.
 */
#ifndef SIM_CHIP_RACE_H
#define SIM_CHIP_RACE_H

#include "sim/chip/access.h"

bool sim_race_is_on(void);

/* As the program is loaded: it does not race with what ran before. */
void sim_race_load(void);

/* Just before an access. */
void sim_race_access(const struct sim_program_access *access);

/* Just before e-lib or a DMA engine makes one, or one to a register; `use` is of enum sim_use. */
void sim_race_library_access(uintptr_t address, size_t bytes, unsigned use);

/* Likewise for a copy. */
void sim_race_copy(uintptr_t to, uintptr_t from, size_t bytes);

/* This core has seen the last stores to these bytes, as flags. */
void sim_race_saw(uintptr_t address, size_t bytes);

/* This core is about to interrupt another. */
void sim_race_signal(uint32_t slot);

/* A channel's copy, which comes before nothing until its registers are read or its data is polled.
 */
void sim_race_dma_copy(unsigned channel, uintptr_t to, uintptr_t from, size_t bytes);

#endif
