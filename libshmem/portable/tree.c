/*
 * The mesh's collectives, which push their data, since a remote store is much cheaper than a load.
 * Each begins with a barrier, after which every dest may be written.
 */
#include "libshmem/portable/tree.h"

#include "libshmem/portable/steps.h"

/*
 * Up a binomial tree, and down another. Flags reach most members by way of others, so the caller's
 * earlier writes must land first.
 */
__attribute__((noinline)) static void climb_and_release(const struct osh_group *group)
{
    osh_drain_all();
    port_offset flag = group->words + OSH_FLAG_ARRIVED;
    for (int span = 1, step = group->set.stride; span < group->set.size; span *= 2, step *= 2) {
        if (group->rank & span) {
            osh_flag_raise(flag, port_my_pe() - step);
            break;
        }
        if (group->rank + span < group->set.size)
            osh_flag_take(flag);
        flag++;
    }
    osh_tree_spread(group, 0, 0, 0, 0);
}

__attribute__((noinline)) void osh_tree_barrier(const struct osh_group *group)
{
    if (PORT_BARE && group->set.size == port_pe_count())
        osh_dissemination_barrier();
    else
        climb_and_release(group);
}

/* Recursive doubling: the `span` members from the root on have the data, and send it `span` on. */
void osh_tree_spread(const struct osh_group *group, port_offset dest, size_t bytes, int root,
                     port_offset source)
{
    port_offset flag = group->words + OSH_FLAG_DATA;
    if (bytes == 0)
        flag = group->words + OSH_FLAG_RELEASE;
    int place = group->rank - root, span = 1, step = group->set.stride;
    if (place < 0)
        place += group->set.size;
    if (place != 0) {
        do
            step *= 2;
        while ((span *= 2) <= place);
        source = dest;
        osh_flag_take(flag);
    }
    for (; place + span < group->set.size; span *= 2, step *= 2) {
        int child = port_my_pe() + step;
        if (group->rank + span >= group->set.size)
            child -= group->extent;
        if (bytes > 0)
            port_put(SIM_CTX_LIBRARY, child, dest, port_own(source), bytes);
        osh_flag_raise(flag, child);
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
