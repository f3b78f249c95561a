/* Entry points on the simulator; libshmem/port/entry.h says what these are. */
#ifndef PORT_SIM_ENTRY_H
#define PORT_SIM_ENTRY_H

#include "libshmem/port/sim/place.h"

#define PORT_ENTER() sim_call_enter(__func__, __builtin_return_address(0))
#define PORT_WORK(array) (sim_call.work = (array))
#define PORT_KERNEL

PORT_INLINE bool port_fast_my_pe(int *pe)
{
    *pe = sim_self.pe;
    return __builtin_expect(sim_self.fast_path_pes != 0, 1);
}

PORT_INLINE bool port_fast_pe_count(int *pes)
{
    *pes = (int)sim_self.fast_path_pes;
    return __builtin_expect(*pes != 0, 1);
}

PORT_INLINE bool port_is_word(size_t count, size_t size)
{
    return (size == 4 || size == 8) && __builtin_expect(count == 1, 1);
}

PORT_INLINE bool port_put_word(void *dest, const void *source, size_t count, int pe,
                               sim_flags flags)
{
    const size_t size = sim_element_size(flags);
    struct port_place place;
    const struct sim_transfer word = {SIM_CTX_DEFAULT, pe, dest, source, true, 1, size};
    if (!port_is_word(count, size) || !port_locate(&place, word, SIM_LOOKUP_WORD))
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
    const struct sim_transfer word = {SIM_CTX_DEFAULT, pe, source, dest, true, 1, size};
    if (!port_is_word(count, size) || !port_locate(&place, word, SIM_LOOKUP_WORD))
        return false;
    const uint64_t value = sim_load_aligned(place.address, size);
    sim_store_private(dest, value, size);
    sim_polled((uintptr_t)place.address, value);
    return true;
}

PORT_INLINE bool port_atomic_word(const void *dest, const void *operands, void *fetched, int pe,
                                  sim_flags flags)
{
    const size_t size = sim_element_size(flags);
    struct port_place place;
    const struct sim_transfer word = {SIM_CTX_DEFAULT, pe, dest, NULL, false, 1, size};
    return port_locate(&place, word, SIM_LOOKUP_WORD) &&
           port_atomic_at(place, operands, fetched, flags, size);
}

#endif
