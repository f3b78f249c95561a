/*
 * Remote writes, and knowing that they have landed. The chip posts its writes: those to one core
 * arrive in order, but a read, or any access to another core, can overtake them. So a write marks
 * its target dirty, and draining the target proves that they have arrived. All of this folds away
 * on a port whose writes are not posted.
 */
#ifndef LIBSHMEM_PORTABLE_ORDER_H
#define LIBSHMEM_PORTABLE_ORDER_H

#include "libshmem/portable/control.h"

/* A bit for each PE. With more PEs than bits, those that share one are drained together. */
#ifdef PORT_DIRTY_REGISTER
register uint32_t osh_dirty __asm__(PORT_DIRTY_REGISTER);
#else
extern uint32_t osh_dirty;
#endif
extern uint32_t osh_exposed; /* handed out by shmem_ptr, so always dirty */

/* Drains those of them that are dirty. */
void osh_drain_marked(uint32_t marks);

static inline uint32_t osh_mark_bit(int pe)
{
    return UINT32_C(1) << (unsigned)pe % PORT_DIRTY_BITS;
}

OSH_INLINE void osh_mark_dirty(int pe)
{
    if (PORT_POSTS_WRITES)
        osh_dirty |= osh_mark_bit(pe);
}

static inline void osh_mark_exposed(int pe)
{
    osh_mark_dirty(pe);
    if (PORT_POSTS_WRITES)
        osh_exposed |= osh_mark_bit(pe);
}

static inline void osh_drain(int pe)
{
    if (PORT_POSTS_WRITES)
        osh_drain_marked(osh_mark_bit(pe));
}

OSH_INLINE void osh_drain_all(void)
{
    if (PORT_POSTS_WRITES && osh_dirty)
        osh_drain_marked(osh_dirty);
}

OSH_INLINE void osh_store(int pe, port_offset to, uint64_t value, size_t size)
{
    osh_mark_dirty(pe);
    port_store(pe, to, value, size);
}

static inline void osh_write(int pe, port_offset to, const void *from, size_t bytes)
{
    osh_mark_dirty(pe);
    port_put(SIM_CTX_LIBRARY, pe, to, from, bytes);
}

static inline void osh_copy(int to_pe, port_offset to, int from_pe, port_offset from, size_t bytes)
{
    osh_mark_dirty(to_pe);
    port_copy(to_pe, to, from_pe, from, bytes);
}

/* A quiet that is part of another call, and so has no event. */
static inline void osh_complete(osh_ctx ctx)
{
    port_complete(ctx, PORT_EVERY_PE);
    osh_drain_all();
}

#endif
