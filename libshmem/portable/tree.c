/*
 * The mesh's collectives, which push their data, since a remote store is much cheaper than a load.
 * Each begins with a barrier, after which every dest may be written.
 */
#include "libshmem/portable/tree.h"

#include "libshmem/portable/steps.h"

OSH_INLINE bool flag_is_up(void *flag)
{
    return port_load_own(flag, 1) != 0;
}

__attribute__((noinline)) void osh_flag_take(const struct osh_group *group, size_t flag)
{
    void *const own = port_own(group->words + flag);
    port_wait(flag_is_up, own, group->words + flag, 1);
    *(volatile uint8_t *)own = 0;
}

/*
 * Up a binomial tree and down again. Flags reach most members by way of others, so the caller's
 * earlier writes must land first.
 */
void osh_tree_barrier(const struct osh_group *group)
{
    if (PORT_BARE && group->set.size == port_pe_count()) {
        osh_dissemination_barrier();
        return;
    }
    osh_drain_all();
    for (int level = 0; 1 << level < group->set.size; level++) {
        if (group->rank >> level & 1) {
            osh_flag_raise(group, (size_t)level,
                           port_my_pe() - (int)((unsigned)group->set.stride << level));
            break;
        }
        if (group->rank + (1 << level) < group->set.size)
            osh_flag_take(group, (size_t)level);
    }
    osh_tree_spread(group, 0, 0, 0, 0);
}

/* The tree is the barrier's, with the ranks rotated so that the root is first. */
void osh_tree_spread(const struct osh_group *group, port_offset dest, size_t bytes, int root,
                     port_offset source)
{
    const size_t flag = bytes > 0 ? OSH_FLAG_DATA : OSH_FLAG_RELEASE;
    const int size = group->set.size;
    const int place = group->rank - root + (group->rank < root ? size : 0);
    int span = 1, step = group->set.stride;
    for (; place + span < size && !(place & span); span *= 2)
        step *= 2;
    if (place != 0) {
        source = dest;
        osh_flag_take(group, flag);
    }
    while (span >>= 1) {
        step >>= 1;
        const int child = port_my_pe() + step - (group->rank + span < size ? 0 : group->extent);
        if (bytes > 0)
            port_put(SIM_CTX_LIBRARY, child, dest, port_own(source), bytes);
        osh_flag_raise(group, flag, child);
    }
}

void osh_tree_fcollect(const struct osh_group *group, port_offset dest, port_offset source,
                       size_t bytes)
{
    osh_tree_barrier(group);
    for (int rank = group->rank; rank > 0; rank--)
        dest += bytes;
    if (bytes > 0)
        osh_send_to_all(group, port_my_pe(), dest, source, bytes);
    osh_tree_barrier(group);
}

void osh_tree_collect(const struct osh_group *group, port_offset dest, port_offset source,
                      size_t bytes, bool fixed)
{
    if (fixed) {
        osh_tree_fcollect(group, dest, source, bytes);
        return;
    }
    osh_publish_bytes(group, bytes);
    osh_tree_barrier(group);
    for (int rank = 0; rank < group->rank; rank++)
        dest += osh_bytes_of(group, rank);
    if (bytes > 0)
        osh_send_to_all(group, port_my_pe(), dest, source, bytes);
    osh_tree_barrier(group);
    osh_publish_bytes(group, 0);
}

void osh_tree_alltoall(const struct osh_group *group, const struct osh_alltoall *exchange)
{
    osh_tree_barrier(group);
    osh_send_to_each(group, group->rank, exchange);
    osh_tree_barrier(group);
}

void osh_tree_share(const struct osh_group *group, struct osh_reduction *job, osh_chunk_task *task)
{
    osh_tree_barrier(group);
    osh_reduce_share(job, task, group->rank, group->set.size);
    osh_tree_barrier(group);
}
