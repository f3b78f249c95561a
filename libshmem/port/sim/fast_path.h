/* Fast paths for valid transfers of any length, taken when no tool needs every event. */
#ifndef LIBSHMEM_PORT_SIM_FAST_PATH_H
#define LIBSHMEM_PORT_SIM_FAST_PATH_H

#include "libshmem/port/sim/place.h"

#define PORT_SLOW_PATH __attribute__((noinline))

SIM_INLINE bool port_fast_put(uintptr_t ctx, void *dest, const void *source, size_t count, int pe,
                              sim_flags flags)
{
    const size_t size = sim_element_size(flags), bytes = count * size;
    struct port_place place;
    const struct sim_transfer transfer = {ctx, pe, dest, source, true, count, size};
    if (!port_locate(&place, transfer, SIM_LOOKUP_RECENT))
        return false;
    sim_move(place.address, source, bytes);
    sim_announce_write(place.core, place.offset, bytes);
    return true;
}

/* A flag that comes with its data is usually the first word or the last. */
SIM_INLINE uint64_t port_digest(const void *data, size_t bytes)
{
    const uint8_t *const first = data;
    if (bytes < sizeof(uint64_t))
        return first[0] + ((uint64_t)first[bytes - 1] << 8);
    return sim_load_private(first, 8) + 2 * sim_load_private(first + bytes - 8, 8);
}

SIM_INLINE bool port_fast_get(uintptr_t ctx, void *dest, const void *source, size_t count, int pe,
                              sim_flags flags)
{
    const size_t size = sim_element_size(flags), bytes = count * size;
    struct port_place place;
    const struct sim_transfer transfer = {ctx, pe, source, dest, true, count, size};
    if (!port_locate(&place, transfer, SIM_LOOKUP_RECENT))
        return false;
    sim_move(dest, place.address, bytes);
    sim_polled((uintptr_t)place.address, port_digest(dest, bytes));
    return true;
}

SIM_INLINE bool port_fast_atomic(uintptr_t ctx, const void *dest, const void *operands,
                                 void *fetched, int pe, sim_flags flags)
{
    const size_t size = sim_element_size(flags) == 8 ? 8 : 4;
    struct port_place place;
    const struct sim_transfer transfer = {ctx, pe, dest, fetched, flags & SIM_NONBLOCKING, 1, size};
    return port_locate(&place, transfer, SIM_LOOKUP_RECENT) &&
           port_atomic_at(place, operands, fetched, flags, size);
}

#endif
