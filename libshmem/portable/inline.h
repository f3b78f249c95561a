/* The portable layer as entry points see it: osh.h, and what is compiled into each of them. */
#ifndef LIBSHMEM_PORTABLE_INLINE_H
#define LIBSHMEM_PORTABLE_INLINE_H

#include "libshmem/port/entry.h"
#include "libshmem/portable/osh.h"

#ifdef PORT_IN_PLACE
#include "libshmem/portable/in_place.h"
#else

/* For the routines without a context, which first try to do a single word in place. */
PORT_INLINE void osh_put_inline(osh_ctx ctx, void *dest, const void *source, size_t count, int pe,
                                sim_flags flags)
{
    if (!port_put_word(dest, source, count, pe, flags))
        osh_put(ctx, dest, source, count, pe, flags);
}

PORT_INLINE void osh_get_inline(osh_ctx ctx, void *dest, const void *source, size_t count, int pe,
                                sim_flags flags)
{
    if (!port_get_word(dest, source, count, pe, flags))
        osh_get(ctx, dest, source, count, pe, flags);
}

PORT_INLINE void osh_atomic_inline(osh_ctx ctx, const void *dest, const void *operands,
                                   void *fetched, int pe, sim_flags flags)
{
    if (port_atomic_word(dest, operands, fetched, pe, flags))
        return;
    /* Only copies have their address taken, so the fast path keeps all in registers. */
    const size_t size = sim_element_size(flags);
    const size_t count = (flags & SIM_OP_MASK) == SIM_COMPARE_SWAP ? 2 : 1;
    uint64_t copies[2], old;
    if (operands)
        __builtin_memcpy(copies, operands, count * size);
    osh_atomic(ctx, dest, operands ? copies : NULL, fetched ? &old : NULL, pe, flags);
    if (fetched)
        __builtin_memcpy(fetched, &old, size);
}

#endif
#endif
