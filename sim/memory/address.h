/* The address translation: from one's own symmetric address to an offset, and on to any PE's. */
#ifndef SIM_MEMORY_ADDRESS_H
#define SIM_MEMORY_ADDRESS_H

#include "sim/pe/self.h"

/*
 * An offset is in a window, unless it is one of these plus an offset. A private one counts from the
 * globals, so that a constant has the same in every process.
 */
#define SIM_OFFSET_CONTROL (UINT64_C(1) << 62) /* in the control block's symmetric words */
#define SIM_OFFSET_PRIVATE (UINT64_C(1) << 63) /* in no shared memory: usable only if constant */

uint64_t sim_offset_elsewhere(const volatile void *address);
void *sim_address_elsewhere(int pe, uint64_t offset);

static inline uint64_t sim_region_offset(const struct sim_region *region,
                                         const volatile void *address)
{
    return region->offset + ((uintptr_t)address - region->begin);
}

static inline uint64_t sim_offset_of(const volatile void *address)
{
    if (sim_region_has(&sim_self.heap, address))
        return sim_region_offset(&sim_self.heap, address);
    if (sim_region_has(&sim_self.globals[0], address))
        return sim_region_offset(&sim_self.globals[0], address);
    return sim_offset_elsewhere(address);
}

static inline void *sim_address(int pe, uint64_t offset)
{
    if (__builtin_expect(offset < SIM_OFFSET_CONTROL, 1))
        return sim_window_of(pe) + offset;
    return sim_address_elsewhere(pe, offset);
}

bool sim_is_symmetric(const void *address, int pe);

/* shmem_ptr: null if the address is not symmetric. */
void *sim_pointer(const void *address, int pe);

#endif
