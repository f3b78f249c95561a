/* The chip's only atomic is TESTSET, so every other one holds its target PE's lock word. */
#ifndef LIBSHMEM_PORTABLE_ATOMIC_H
#define LIBSHMEM_PORTABLE_ATOMIC_H

#include "libshmem/portable/order.h"
#include "libshmem/portable/scalar.h"

struct osh_atomic_job {
    uint64_t value, condition;
    port_offset at;
    void *fetched;
    int pe; /* in the world */
    sim_flags flags;
};

/* Performs it now, or leaves it with the port if the caller needs no result yet. */
void osh_atomic_issue(osh_ctx ctx, const struct osh_atomic_job *job);

/*
 * The number of the lock word that guards a place, for port_testset and port_release. It is the
 * PE's own number, unless a port that does not post its writes gives each PE several.
 */
#ifndef PORT_LOCK_WORD
#define PORT_LOCK_WORD(pe, at) ((void)(at), (pe))
#endif

void osh_lock_word_await(int pe);
void osh_lock_word_release_posted(int pe);

static inline void osh_lock_word_take(int pe, port_offset at)
{
    if (PORT_POSTS_WRITES || !port_testset(PORT_LOCK_WORD(pe, at)))
        osh_lock_word_await(PORT_LOCK_WORD(pe, at));
}

static inline void osh_lock_word_release(int pe, port_offset at)
{
    if (PORT_POSTS_WRITES)
        osh_lock_word_release_posted(pe);
    else
        port_release(PORT_LOCK_WORD(pe, at));
}

OSH_INLINE struct osh_atomic_job osh_atomic_job_of(const void *dest, const void *operands,
                                                   void *fetched, int pe, sim_flags flags)
{
    const size_t size = sim_element_size(flags) == 8 ? 8 : 4;
    const bool conditional = operands && (flags & SIM_OP_MASK) == SIM_COMPARE_SWAP;
    return (struct osh_atomic_job){
        .value = operands ? osh_load_scalar(operands, size) : 0,
        .condition = conditional ? osh_load_scalar((const char *)operands + size, size) : 0,
        .at = port_offset_of(dest),
        .fetched = fetched,
        .pe = pe,
        .flags = flags};
}

/* Returns the old value. */
OSH_INLINE uint64_t osh_atomic_perform(const struct osh_atomic_job *job)
{
    const size_t size = sim_element_size(job->flags) == 8 ? 8 : 4;
    osh_lock_word_take(job->pe, job->at);
    const uint64_t old = port_load(job->pe, job->at, size);
    const uint64_t value = sim_atomic_result(job->flags, old, job->value, job->condition);
    if (size == 8 ? value != old : (uint32_t)value != (uint32_t)old)
        port_store(job->pe, job->at, value, size);
    osh_lock_word_release(job->pe, job->at);
    if (job->fetched) {
        osh_store_scalar(job->fetched, old, size);
        osh_drain(job->pe); /* one that returns a value has happened, for every observer */
    }
    return old;
}

#endif
