/*
 * Remote writes, and knowing that they have landed. The chip posts its writes: those to one core
 * arrive in order, but a read, or any access to another core, can overtake them. So a write marks
 * its target dirty, and draining the target proves that they have arrived. All of this folds away
 * on a port whose writes are not posted.
 */
#ifndef CORE_ORDER_H
#define CORE_ORDER_H

#include "libshmem/core/control.h"

enum {
    CORE_DIRTY = 1,
    CORE_EXPOSED = 2 /* handed out by shmem_ptr, so always dirty */
};

extern uint8_t core_marks[PORT_POSTED_PES];

void core_write_posted(int pe, port_offset to, const void *from, size_t bytes);
void core_drain_posted(int pe);
void core_drain_all_posted(void);

static inline void core_mark(int pe, uint8_t mark)
{
    if (PORT_POSTS_WRITES)
        core_marks[pe] |= mark;
}

static inline void core_drain(int pe)
{
    if (PORT_POSTS_WRITES)
        core_drain_posted(pe);
}

static inline void core_drain_all(void)
{
    if (PORT_POSTS_WRITES)
        core_drain_all_posted();
}

static inline void core_write(core_ctx ctx, int pe, port_offset to, const void *from, size_t bytes)
{
    if (PORT_POSTS_WRITES)
        core_write_posted(pe, to, from, bytes);
    else
        port_put(ctx, pe, to, from, bytes);
}

static inline void core_copy(int to_pe, port_offset to, int from_pe, port_offset from, size_t bytes)
{
    port_copy(to_pe, to, from_pe, from, bytes);
    core_mark(to_pe, CORE_DIRTY);
}

/* A quiet that is part of another call, and so has no event. */
static inline void core_complete(core_ctx ctx)
{
    port_complete(ctx, PORT_EVERY_PE);
    core_drain_all();
}

#endif
