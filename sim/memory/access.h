/* Reaching another core's memory and lock word. These bypass the tools' hooks. */
#ifndef SIM_MEMORY_ACCESS_H
#define SIM_MEMORY_ACCESS_H

#include "sim/memory/address.h"
#include "sim/pe/hooks.h"
#include "sim/segment/eventcount.h"

void sim_wake_watchers(struct sim_core *core, uint64_t offset, size_t bytes);

/*
 * No fence comes between a write and this load, as it would double the cost of a small put.
 * Instead a sleeper lets time pass after preparing to wait, and never sleeps without a timeout.
 */
static inline bool sim_has_watchers(const struct sim_core *core)
{
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return __builtin_expect(__atomic_load_n(&core->eventcount.has_waiters, __ATOMIC_RELAXED), 0);
}

static inline void sim_announce_write(struct sim_core *core, uint64_t offset, size_t bytes)
{
    if (sim_has_watchers(core))
        sim_wake_watchers(core, offset, bytes);
}

static inline void sim_put(int pe, uint64_t offset, const void *from, size_t bytes)
{
    sim_move(sim_address(pe, offset), from, bytes);
    sim_announce_write(sim_core_of(pe), offset, bytes);
}

static inline void sim_get(int pe, void *to, uint64_t offset, size_t bytes)
{
    sim_move(to, sim_address(pe, offset), bytes);
}

/* The chip's instruction: stores `value` if the word is zero, and returns what it was. */
static inline uint32_t sim_testset(uint32_t *word, uint32_t value)
{
    uint32_t old = 0;
    __atomic_compare_exchange_n(word, &old, value, false, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED);
    return old;
}

/* Which of a core's lock words guards that offset. */
static inline unsigned sim_lock_stripe(uint64_t offset)
{
    return (unsigned)offset / SIM_CACHE_LINE % SIM_LOCK_WORDS;
}

static inline bool sim_lock_word_try(struct sim_core *core, unsigned stripe)
{
    return sim_testset(&core->lock_words[stripe].holder, (uint32_t)sim_self.pe + 1) == 0;
}

static inline void sim_lock_word_release(struct sim_core *core, unsigned stripe)
{
    sim_store(&core->lock_words[stripe].holder, 0);
}

/* Carries out a put, get or copy. */
void sim_perform(const struct sim_access *access);

/* Offers the access to the tools' hooks first. */
void sim_perform_hooked(const struct sim_access *access);

#endif
