/*
 * The mesh's collectives. The barrier is a binomial tree of flags. In the others, each member
 * pushes its own data between two barriers, since a remote store is much cheaper than a load.
 */
#include "libshmem/portable/steps.h"

static bool flag_is_up(void *flag)
{
    return port_load_own(flag, 1) != 0;
}

static void take_flag(port_offset flag)
{
    void *const own = port_own(flag);
    port_wait(flag_is_up, own, flag, 1);
    *(volatile uint8_t *)own = 0;
}

/* The target is not marked dirty: it waits for the flag, so no later quiet has to. */
static void raise_flag(int pe, port_offset flag)
{
    static const uint8_t up = 1;
    port_put(SIM_CTX_LIBRARY, pe, flag, &up, 1);
}

/*
 * Up a binomial tree and down again, a flag for each level. A flag is lowered before the message
 * that allows its next raising is sent, so none is lost, and a pSync is left as it was found.
 * Flags reach most members by way of others, so the caller's earlier writes must land first.
 */
void osh_tree_barrier(const struct osh_group *group)
{
    osh_drain_all();
    const int me = port_my_pe(), rank = group->rank, size = group->set.size;
    port_offset flag = group->words + offsetof(struct osh_sync_words, flags);
    int span = 1, step = group->set.stride;
    for (; span < size && !(rank & span); span *= 2, step *= 2, flag++)
        if (rank + span < size)
            take_flag(flag);
    if (rank != 0) {
        raise_flag(me - step, flag);
        take_flag(flag);
    }
    while (span > 1) {
        span >>= 1, step >>= 1, flag--;
        if (rank + span < size)
            raise_flag(me + step, flag);
    }
}

void osh_tree_broadcast(const struct osh_group *group, void *dest, const void *source, size_t bytes,
                        int root, bool to_root)
{
    const port_offset to = port_offset_of(dest), from = port_offset_of(source);
    osh_tree_barrier(group);
    if (group->rank == root)
        osh_send_from_root(group, to, from, bytes, root, to_root, 0, group->set.size);
    osh_tree_barrier(group);
}

void osh_tree_collect(const struct osh_group *group, port_offset dest, port_offset source,
                      size_t bytes, bool fixed)
{
    if (!fixed)
        osh_publish_bytes(group, bytes);
    osh_tree_barrier(group);
    for (int rank = 0; rank <= group->rank; rank++) {
        if (!fixed)
            bytes = osh_bytes_of(group, rank);
        if (rank == group->rank && bytes > 0)
            osh_send_to_all(group, rank, dest, source, bytes);
        dest += bytes;
    }
    osh_tree_barrier(group);
    if (!fixed)
        osh_publish_bytes(group, 0);
}

void osh_tree_alltoall(const struct osh_group *group, const struct osh_alltoall *exchange)
{
    osh_tree_barrier(group);
    osh_send_to_each(group, group->rank, exchange);
    osh_tree_barrier(group);
}

void osh_tree_reduce(const struct osh_group *group, struct osh_reduction *job, osh_chunk_task *task)
{
    osh_tree_barrier(group);
    osh_reduce_share(job, task, group->rank, group->set.size);
    osh_tree_barrier(group);
}
