/*
 * Collectives for PEs that share memory and outnumber the CPUs. Every member arrives at a central
 * barrier, one or a few workers copy the data for all, and then the rest are released. So each PE
 * is scheduled about once, and only the workers need page tables for the others' memory.
 *
 * A member holds its group's barrier from its first step to its last. Otherwise two members could
 * be given different ones, and only one of them find a bounce buffer.
 */
#include "libshmem/portable/steps.h"

enum {
    COLLECT_GUESS_BYTES = 1024 /* the workers are chosen before the counts are known */
};

/* The caller's share of a collective's work. */
struct share {
    struct sim_barrier *barrier;
    int workers;
    int worker;     /* the caller's number among them, or -1 */
    int first, end; /* the ranks that it copies for */
};

/* A worker returns when every member has arrived. `bytes` are to be moved for each member. */
static struct share arrive(const struct osh_group *group, struct sim_barrier *barrier, size_t bytes)
{
    const int members = group->set.size, workers = port_workers(members, bytes);
    const struct share none = {.barrier = barrier, .workers = workers, .worker = -1};
    if (workers == 1)
        return port_barrier_elect(barrier, &group->set) ? (struct share){barrier, 1, 0, 0, members}
                                                        : none;
    port_barrier_wait(barrier, &group->set);
    /* Worker i is rank i * members / workers, and copies for the ranks up to the next worker. */
    const int worker = (group->rank * workers + members - 1) / members;
    if (worker * members / workers != group->rank)
        return none;
    return (struct share){barrier, workers, worker, group->rank, (worker + 1) * members / workers};
}

/* Every member returns when all the workers are done. */
static void depart(const struct osh_group *group, const struct share *share)
{
    if (share->workers > 1)
        port_barrier_wait(share->barrier, &group->set);
    else if (share->worker == 0)
        port_barrier_release(share->barrier);
    port_barrier_put(share->barrier);
}

static struct sim_barrier *barrier_of(const struct osh_group *group)
{
    return port_barrier_get(&group->set, group->words);
}

void osh_central_barrier(const struct osh_group *group)
{
    struct sim_barrier *const barrier = barrier_of(group);
    port_barrier_wait(barrier, &group->set);
    port_barrier_put(barrier);
}

/* A short one needs no worker: the root fills the bounce buffer, and each member copies it out. */
void osh_central_broadcast(const struct osh_group *group, void *dest, const void *source,
                           size_t bytes, int root, bool to_root)
{
    struct sim_barrier *const barrier = barrier_of(group);
    void *const buffer = port_bounce_buffer(barrier, bytes);
    if (buffer) {
        if (bytes > 0 && group->rank == root)
            __builtin_memcpy(buffer, source, bytes);
        port_barrier_wait(barrier, &group->set);
        if (bytes > 0 && (group->rank != root || (to_root && dest != source)))
            __builtin_memcpy(dest, buffer, bytes);
        port_barrier_put(barrier);
        return;
    }
    const port_offset to = port_offset_of(dest), from = port_offset_of(source);
    const struct share share = arrive(group, barrier, bytes);
    const int root_pe = sim_set_member(&group->set, root);
    for (int rank = share.first; bytes > 0 && rank < share.end; rank++)
        if (rank != root || (to_root && to != from))
            osh_copy(sim_set_member(&group->set, rank), to, root_pe, from, bytes);
    depart(group, &share);
}

/* A worker with no bytes may have no source, so each member shows its own, in the tree's flags. */
static void publish(const struct osh_group *group, port_offset source, size_t bytes)
{
    __builtin_memcpy(port_own(group->words), &source, sizeof source);
    osh_publish_bytes(group, bytes);
}

void osh_central_collect(const struct osh_group *group, port_offset dest, port_offset source,
                         size_t bytes, bool fixed)
{
    if (!fixed)
        publish(group, source, bytes);
    const size_t total =
        size_multiply(fixed ? bytes : COLLECT_GUESS_BYTES, (size_t)group->set.size);
    const struct share share = arrive(group, barrier_of(group), total);
    for (int rank = 0; rank < share.end; rank++) {
        if (!fixed)
            bytes = osh_bytes_of(group, rank);
        if (rank >= share.first && bytes > 0) {
            if (!fixed)
                port_get(SIM_CTX_LIBRARY, sim_set_member(&group->set, rank), &source, group->words,
                         sizeof source);
            osh_send_to_all(group, sim_set_member(&group->set, rank), dest, source, bytes);
        }
        dest += bytes;
    }
    depart(group, &share);
    if (!fixed)
        publish(group, 0, 0);
}

void osh_central_alltoall(const struct osh_group *group, const struct osh_alltoall *exchange)
{
    const size_t total =
        size_multiply(exchange->runs * exchange->run_bytes, (size_t)group->set.size);
    const struct share share = arrive(group, barrier_of(group), total);
    for (int sender = share.first; sender < share.end; sender++)
        osh_send_to_each(group, sender, exchange);
    depart(group, &share);
}

/* The workers take the chunks round-robin. */
void osh_central_share(const struct osh_group *group, const struct osh_fold *fold, sim_flags flags,
                       osh_chunk_task *task)
{
    const size_t divisible = fold->bytes > PORT_CHUNK_BYTES ? fold->bytes : 0;
    const struct share share = arrive(group, barrier_of(group), divisible);
    for (size_t at = (size_t)share.worker * PORT_CHUNK_BYTES; share.worker >= 0 && at < fold->bytes;
         at += (size_t)share.workers * PORT_CHUNK_BYTES) {
        const struct osh_fold chunk = {fold->kernel, fold->dest + at, fold->source + at,
                                       size_min(fold->bytes - at, PORT_CHUNK_BYTES)};
        task(&group->set, &chunk, flags);
    }
    depart(group, &share);
}
