/*
 * Remote writes, and knowing that they have landed. The chip posts its writes: those to one core
 * arrive in order, but a read, or any access to another core, can overtake them. So a write marks
 * its target dirty, and draining the target proves that they have arrived. All of this folds away
 * on a port whose writes are not posted.
 */
#ifndef LIBSHMEM_PORTABLE_ORDER_H
#define LIBSHMEM_PORTABLE_ORDER_H

#include "libshmem/portable/control.h"

enum {
    OSH_DIRTY = 1,
    OSH_EXPOSED = 2 /* handed out by shmem_ptr, so always dirty */
};

extern uint8_t osh_marks[PORT_POSTED_PES];

void osh_write_posted(int pe, port_offset to, const void *from, size_t bytes);
void osh_drain_posted(int pe);
void osh_drain_all_posted(void);

static inline void osh_mark(int pe, uint8_t mark)
{
    if (PORT_POSTS_WRITES)
        osh_marks[pe] |= mark;
}

static inline void osh_drain(int pe)
{
    if (PORT_POSTS_WRITES)
        osh_drain_posted(pe);
}

static inline void osh_drain_all(void)
{
    if (PORT_POSTS_WRITES)
        osh_drain_all_posted();
}

static inline void osh_write(osh_ctx ctx, int pe, port_offset to, const void *from, size_t bytes)
{
    if (PORT_POSTS_WRITES)
        osh_write_posted(pe, to, from, bytes);
    else
        port_put(ctx, pe, to, from, bytes);
}

static inline void osh_copy(int to_pe, port_offset to, int from_pe, port_offset from, size_t bytes)
{
    port_copy(to_pe, to, from_pe, from, bytes);
    osh_mark(to_pe, OSH_DIRTY);
}

/* A quiet that is part of another call, and so has no event. */
static inline void osh_complete(osh_ctx ctx)
{
    port_complete(ctx, PORT_EVERY_PE);
    osh_drain_all();
}

#endif
