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
    OSH_FLAG_RELEASE = offsetof(struct osh_sync_words, release), /* all have arrived */
    OSH_FLAG_READY = offsetof(struct osh_sync_words, ready),     /* the caller may send */
    OSH_FLAG_DATA = offsetof(struct osh_sync_words, data),       /* its dest has been written */
};

/* Waits for one of the caller's own, and lowers it. */
void osh_flag_take(const struct osh_group *group, size_t flag);

OSH_INLINE void osh_flag_raise(const struct osh_group *group, size_t flag, int pe)
{
    port_store(pe, group->words + flag, 1, 1);
}

#endif
