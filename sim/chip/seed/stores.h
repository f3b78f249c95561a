/*
 * A core's stores to other cores and to DRAM, which under --seed land late. Those to one target
 * keep their order, and nothing else is promised.
 *
 * A hook runs before its store, and cannot stop it. But no other core runs meanwhile. So the hook
 * notes the bytes as they are; later the new ones are taken away to be delivered, and the old ones
 * are put back.
 */
#ifndef SIM_CHIP_SEED_STORES_H
#define SIM_CHIP_SEED_STORES_H

#include "sim/chip/access.h"

/* Where a store to these bytes goes: a PE's number, or a higher one. -1 if it is local. */
int sim_stores_target(uintptr_t address, size_t bytes);

/* Before a store that has a target. `has_source` if it is a copy whose load has been seen. */
void sim_stores_expect(const struct sim_program_access *access, bool has_source);

bool sim_stores_is_expecting(void);

/*
 * A struct's copy has its store's hook first, and then its load's. If this may be that load, the
 * store is still to come: it is given back in `store`, to be expected again.
 */
bool sim_stores_withdraw_copy(const struct sim_program_access *load,
                              struct sim_program_access *store);

/* Takes back the store that was expected, if any. */
void sim_stores_settle(void);

/* The library's or a DMA's copy. To a core, only its end is still in flight afterwards. */
void sim_stores_copy(int target, uintptr_t to, const void *from, size_t bytes);

/* The cycle by which all that is posted must have landed, or 0. */
uint64_t sim_stores_deadline(void);

/* Delivers what is posted to that target, or with -1 to any. Others may run meanwhile. */
void sim_stores_land(int target);

#endif
