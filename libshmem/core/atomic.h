/* The chip's only atomic is TESTSET, so every other one holds its target PE's lock word. */
#ifndef CORE_ATOMIC_H
#define CORE_ATOMIC_H

#include "libshmem/core/order.h"

struct core_atomic_job {
    uint64_t value, condition;
    port_offset at;
    void *fetched;
    int pe; /* in the world */
    sim_how how;
};

/* Performs it now, or leaves it with the port if the caller needs no result yet. */
void core_atomic_issue(core_ctx ctx, const struct core_atomic_job *job);

void core_lock_word_await(int pe);

/* Earlier writes to the PE land first: the last release, and whatever the atomic must see. */
static inline void core_lock_word_take(int pe)
{
    core_drain(pe);
    if (!port_testset(pe))
        core_lock_word_await(pe);
}

/* The release follows the atomic's own write to the same core, so it cannot arrive before it. */
static inline void core_lock_word_release(int pe)
{
    port_release(pe);
    core_mark(pe, CORE_DIRTY);
}

#endif
