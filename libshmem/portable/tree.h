/*
 * The messages of the mesh's collectives. A flag is one byte of a member's sync words. It is
 * lowered before the message that allows its next raising is sent, so none is lost, and a pSync is
 * left as it was found.
 *
 * No message marks its target dirty. Data is followed by a flag to the same core, which cannot pass
 * it, and the target waits for that flag, so no later quiet has to.
 */
#ifndef LIBSHMEM_PORTABLE_TREE_H
#define LIBSHMEM_PORTABLE_TREE_H

#include "libshmem/portable/algorithm.h"

/* Any member may raise the last two, so each use begins with a barrier, by which the last is over.
 */
enum {
    OSH_FLAG_ARRIVED = offsetof(struct osh_sync_words, arrived), /* plus the child's level */
    OSH_FLAG_RELEASE = offsetof(struct osh_sync_words, release), /* all have arrived */
    OSH_FLAG_READY = offsetof(struct osh_sync_words, ready),     /* the caller may send */
    OSH_FLAG_DATA = offsetof(struct osh_sync_words, data),       /* its dest has been written */
};

OSH_INLINE bool osh_flag_is_up(void *flag)
{
    return port_load_own(flag, 1) != 0;
}

/* Waits for one of the caller's own. */
OSH_INLINE void osh_flag_await(port_offset flag)
{
#ifdef PORT_AWAIT_FLAG /* a shorter loop, where bytes count */
    PORT_AWAIT_FLAG(port_own(flag));
#else
    port_wait(osh_flag_is_up, port_own(flag), flag, 1);
#endif
}

OSH_INLINE void osh_flag_lower(port_offset flag)
{
    *(volatile uint8_t *)port_own(flag) = 0;
}

OSH_INLINE void osh_flag_take(port_offset flag)
{
    osh_flag_await(flag);
    osh_flag_lower(flag);
}

OSH_INLINE void osh_flag_raise(port_offset flag, int pe)
{
    port_store(pe, flag, 1, 1);
}

#endif
