/* Entry points on the simulator; libshmem/port/entry.h says what these are. */
#ifndef PORT_SIM_ENTRY_H
#define PORT_SIM_ENTRY_H

#include "libshmem/port/sim/place.h"

#define PORT_ENTER() sim_call_enter(__func__, __builtin_return_address(0))
#define PORT_WORK(array) (sim_call.work = (array))
#define PORT_KERNEL

/* Looks only at the block used last and the globals; direct.h goes further. */
PORT_INLINE bool port_reach_word(struct port_place *place, int pe, const void *remote, size_t size)
{
    if (__builtin_expect((uint32_t)pe >= sim_self.fast_path_pes || !sim_is_aligned(remote, size),
                         0))
        return false;
    const struct sim_region *region = &sim_self.heap;
    if (!sim_span_holds(&sim_recent_blocks[0], remote, size)) {
        region = &sim_self.globals[0];
        if (__builtin_expect(!sim_region_has(region, remote), 0))
            return false;
    }
    *place = port_place_of(pe, sim_region_offset(region, remote));
    return true;
}

PORT_INLINE bool port_is_word(const void *local, size_t count, size_t size)
{
    return (size == 4 || size == 8) &&
           __builtin_expect(count == 1 && local && !sim_region_has(&sim_self.heap, local), 1);
}

PORT_INLINE bool port_put_word(void *dest, const void *source, size_t count, int pe,
                               sim_flags flags)
{
    const size_t size = sim_element_size(flags);
    struct port_place place;
    if (!port_is_word(source, count, size) || !port_reach_word(&place, pe, dest, size))
        return false;
    sim_store_aligned(place.address, sim_load_private(source, size), size);
    sim_announce_write(place.core, place.offset, size);
    return true;
}

PORT_INLINE bool port_get_word(void *dest, const void *source, size_t count, int pe,
                               sim_flags flags)
{
    const size_t size = sim_element_size(flags);
    struct port_place place;
    if (!port_is_word(dest, count, size) || !port_reach_word(&place, pe, source, size))
        return false;
    sim_store_private(dest, sim_load_aligned(place.address, size), size);
    sim_polled((uintptr_t)place.address, 0);
    return true;
}

PORT_INLINE bool port_atomic_word(const void *dest, const void *operands, void *fetched, int pe,
                                  sim_flags flags)
{
    const size_t size = sim_element_size(flags);
    struct port_place place;
    return port_reach_word(&place, pe, dest, size) &&
           port_atomic_at(place, operands, fetched, flags, size);
}

#endif
