/*
 * The mesh's reductions. A member keeps its own chunk on its stack, which frees that part of its
 * dest, even if it is also the source, to receive another's. It says when it is ready for one. So
 * partial results are pushed, and need no work array. The member with the total then spreads it.
 */
#include "libshmem/portable/tree.h"
#include "sim/util/size.h"

OSH_INLINE void receive(const struct osh_group *group, int pe)
{
    osh_flag_raise(group, OSH_FLAG_READY, pe);
    osh_flag_take(group, OSH_FLAG_DATA);
}

OSH_INLINE void send(const struct osh_group *group, int pe, port_offset to, const void *from,
                     size_t bytes)
{
    osh_flag_take(group, OSH_FLAG_READY);
    port_put(SIM_CTX_LIBRARY, pe, to, from, bytes);
    osh_flag_raise(group, OSH_FLAG_DATA, pe);
}

/* Integers go up the barrier's tree to rank 0, in log2(size) steps. */
void osh_tree_reduce_by_halves(const struct osh_group *group, const struct osh_fold *fold)
{
    uint64_t total[PORT_TREE_BYTES / sizeof(uint64_t)];
    osh_tree_barrier(group);
    const int rank = group->rank, size = group->set.size;
    size_t done = 0;
    for (size_t left = fold->count; left > 0;) {
        const size_t count = size_min(left, fold->chunk), bytes = port_bytes(count, fold->size);
        const port_offset dest = fold->dest + done;
        port_move(total, port_own(fold->source + done), bytes);
        int step = group->set.stride;
        for (int span = 1; span < size && !(rank & span); span *= 2, step *= 2) {
            if (rank + span < size) {
                receive(group, port_my_pe() + step);
                fold->kernel(total, port_own(dest), count);
            }
        }
        if (rank == 0) {
            port_move(port_own(dest), total, bytes);
        } else {
            send(group, port_my_pe() - step, dest, total, bytes);
        }
        left -= count;
        done += bytes;
    }
    if (done > 0)
        osh_tree_spread(group, fold->dest, done, 0, fold->dest);
}

/* Floating point passes from each rank to the next, the chunks following in a pipeline. */
void osh_tree_reduce_in_order(const struct osh_group *group, const struct osh_fold *fold)
{
    union {
        long double aligned;
        char bytes[PORT_CHUNK_BYTES];
    } own;
    osh_tree_barrier(group);
    const int last = group->set.size - 1;
    size_t done = 0;
    for (size_t left = fold->count; left > 0;) {
        const size_t count = size_min(left, fold->chunk), bytes = port_bytes(count, fold->size);
        const port_offset dest = fold->dest + done;
        port_move(&own, port_own(fold->source + done), bytes);
        if (group->rank == 0) {
            port_move(port_own(dest), &own, bytes);
        } else {
            receive(group, port_my_pe() - group->set.stride);
            fold->kernel(port_own(dest), &own, count);
        }
        if (group->rank != last) {
            send(group, port_my_pe() + group->set.stride, dest, port_own(dest), bytes);
        }
        left -= count;
        done += bytes;
    }
    if (done > 0)
        osh_tree_spread(group, fold->dest, done, last, fold->dest);
}
