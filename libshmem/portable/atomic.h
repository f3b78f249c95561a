/* The chip's only atomic is TESTSET, so every other one holds its target PE's lock word. */
#ifndef LIBSHMEM_PORTABLE_ATOMIC_H
#define LIBSHMEM_PORTABLE_ATOMIC_H

#include "libshmem/portable/order.h"

struct osh_atomic_job {
    uint64_t value, condition;
    port_offset at;
    void *fetched;
    int pe; /* in the world */
    sim_flags flags;
};

/* Performs it now, or leaves it with the port if the caller needs no result yet. */
void osh_atomic_issue(osh_ctx ctx, const struct osh_atomic_job *job);

void osh_lock_word_await(int pe);

/* Earlier writes to the PE land first: the last release, and whatever the atomic must see. */
static inline void osh_lock_word_take(int pe)
{
    osh_drain(pe);
    if (!port_testset(pe))
        osh_lock_word_await(pe);
}

/* The release follows the atomic's own write to the same core, so it cannot arrive before it. */
static inline void osh_lock_word_release(int pe)
{
    port_release(pe);
    osh_mark(pe, OSH_DIRTY);
}

#endif
