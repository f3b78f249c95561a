/* Ways to move a collective's data that any algorithm may use. None of them synchronizes. */
#ifndef LIBSHMEM_PORTABLE_STEPS_H
#define LIBSHMEM_PORTABLE_STEPS_H

#include "libshmem/portable/algorithm.h"
#include "sim/util/size.h"

/* Each sender starts with the rank after its own, so that they do not all aim at one core. */
static inline int osh_next_rank(const struct osh_group *group, int rank)
{
    return rank + 1 < group->set.size ? rank + 1 : 0;
}

/* From one member to every member. */
static inline void osh_send_to_all(const struct osh_group *group, int from, port_offset dest,
                                   port_offset source, size_t bytes)
{
    int to = from;
    do {
        to += group->set.stride;
        if (to == group->set.start + group->extent)
            to = group->set.start;
        osh_copy(to, dest, from, source, bytes);
    } while (to != from);
}

/* One sender's part of an all-to-all. */
static inline void osh_send_to_each(const struct osh_group *group, int sender,
                                    const struct osh_alltoall *exchange)
{
    if (exchange->run_bytes == 0)
        return;
    const int from = sim_set_member(&group->set, sender);
    const size_t runs = exchange->runs;
    int rank = sender;
    do {
        rank = osh_next_rank(group, rank);
        const int to = sim_set_member(&group->set, rank);
        for (size_t run = 0; run < runs; run++)
            osh_copy(to, exchange->dest + ((size_t)sender * runs + run) * exchange->dest_step, from,
                     exchange->source + ((size_t)rank * runs + run) * exchange->source_step,
                     exchange->run_bytes);
    } while (rank != sender);
}

/* In a collect, each member shows the others its number of bytes, in its sync words. */
static inline void osh_publish_bytes(const struct osh_group *group, size_t bytes)
{
    volatile struct osh_sync_words *const own = port_own(group->words);
    own->value[0] = (uint32_t)bytes;
    own->value[1] = (uint32_t)((uint64_t)bytes >> 32);
}

static inline size_t osh_bytes_of(const struct osh_group *group, int rank)
{
    uint32_t halves[2];
    port_get(SIM_CTX_LIBRARY, sim_set_member(&group->set, rank), halves,
             group->words + offsetof(struct osh_sync_words, value), sizeof halves);
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): port_get fills it */
    return (size_t)(halves[0] | (uint64_t)halves[1] << 32);
}

#endif
