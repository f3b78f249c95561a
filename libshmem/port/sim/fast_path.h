/* The port's shortcuts: calls that nothing but the checks watches, and that those would pass. */
#ifndef LIBSHMEM_PORT_SIM_FAST_PATH_H
#define LIBSHMEM_PORT_SIM_FAST_PATH_H

#include "libshmem/port/sim/place.h"

#define PORT_SLOW_PATH __attribute__((noinline))

SIM_INLINE bool port_reach(struct port_place *place, uintptr_t ctx, int pe, const void *remote,
                           size_t count, size_t size)
{
    const size_t most = SIZE_MAX / (SIM_SIZE_MASK + 1), bytes = count * size;
    if (ctx != SIM_CTX_DEFAULT ||
        __builtin_expect((uint32_t)pe >= sim_self.fast_path_pes || count - 1 >= most ||
                             ((uintptr_t)remote & (size - 1) & 7),
                         0))
        return false;
    const struct sim_region *const globals = &sim_self.globals[0];
    if (size_fits((uintptr_t)remote - globals->begin, bytes, globals->bytes))
        *place = port_place_of(pe, sim_region_offset(globals, remote));
    else if (sim_blocks_hold_recently(remote, bytes, true))
        *place = port_place_of(pe, sim_region_offset(&sim_self.heap, remote));
    else
        return false;
    return true;
}

SIM_INLINE bool port_local_is_plain(const void *local, size_t bytes)
{
    return local && (__builtin_expect(!sim_region_has(&sim_self.heap, local), 1) ||
                     sim_blocks_hold_recently(local, bytes, false));
}

SIM_INLINE bool port_fast_put(uintptr_t ctx, void *dest, const void *source, size_t count, int pe,
                              sim_flags flags)
{
    const size_t size = sim_element_size(flags), bytes = count * size;
    struct port_place place;
    if (!port_local_is_plain(source, bytes) || !port_reach(&place, ctx, pe, dest, count, size))
        return false;
    sim_move(place.address, source, bytes);
    sim_announce_write(place.core, place.offset, bytes);
    return true;
}

SIM_INLINE bool port_fast_get(uintptr_t ctx, void *dest, const void *source, size_t count, int pe,
                              sim_flags flags)
{
    const size_t size = sim_element_size(flags), bytes = count * size;
    struct port_place place;
    if (!port_local_is_plain(dest, bytes) || !port_reach(&place, ctx, pe, source, count, size))
        return false;
    sim_move(dest, place.address, bytes);
    sim_polled((uintptr_t)place.address, 0);
    return true;
}

SIM_INLINE bool port_fast_atomic(uintptr_t ctx, const void *dest, const void *operands,
                                 void *fetched, int pe, sim_flags flags)
{
    const size_t size = sim_element_size(flags) == 8 ? 8 : 4;
    struct port_place place;
    return (!(flags & SIM_NONBLOCKING) || port_local_is_plain(fetched, size)) &&
           port_reach(&place, ctx, pe, dest, 1, size) &&
           port_atomic_at(place, operands, fetched, flags, size);
}

#endif
