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
    if (!port_atomic_word(dest, operands, fetched, pe, flags))
        osh_atomic(ctx, dest, operands, fetched, pe, flags);
}

#endif
#endif
