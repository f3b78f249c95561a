/*
 * The mesh's reductions and scans. A member keeps its own chunk on its stack, which frees that part
 * of its dest, even if it is also the source, to receive another's. It says when it is ready for
 * one. So partial results are pushed, and need no work array.
 */
#include "libshmem/portable/scalar.h"
#include "libshmem/portable/tree.h"
#include "sim/util/size.h"

OSH_INLINE void receive(port_offset words, int pe)
{
    osh_flag_raise(words + OSH_FLAG_READY, pe);
    osh_flag_take(words + OSH_FLAG_DATA);
}

OSH_INLINE void send(port_offset words, int pe, port_offset to, const void *from, size_t bytes)
{
    osh_flag_take(words + OSH_FLAG_READY);
    port_put(SIM_CTX_LIBRARY, pe, to, from, bytes);
    osh_flag_raise(words + OSH_FLAG_DATA, pe);
}

/* Integers go up the barrier's tree to rank 0, in log2(size) steps. */
void osh_tree_reduce_by_halves(const struct osh_group *group, const struct osh_fold *fold)
{
    uint64_t total[PORT_TREE_BYTES / sizeof(uint64_t)];
    osh_tree_barrier(group);
    if (fold->bytes == 0)
        return;
    size_t done = 0;
    do {
        const size_t bytes = size_min(fold->bytes - done, PORT_TREE_BYTES);
        const port_offset dest = fold->dest + done;
        port_move(total, port_own(fold->source + done), bytes);
        int span = 1, step = group->set.stride;
        for (; span < group->set.size && !(group->rank & span); span *= 2, step *= 2) {
            if (group->rank + span < group->set.size) {
                receive(group->words, port_my_pe() + step);
                fold->kernel(total, port_own(dest), bytes);
            }
        }
        if (group->rank == 0)
            port_move(port_own(dest), total, bytes);
        else
            send(group->words, port_my_pe() - step, dest, total, bytes);
    } while ((done += PORT_TREE_BYTES) < fold->bytes);
    osh_tree_spread(group, fold->dest, fold->bytes, 0, fold->dest);
}

/*
 * Every member adds its time to the pipeline's. So one store lowers both flags, which are
 * neighbours, and a lone float is one store and not a copy.
 */
OSH_INLINE void pass_on(port_offset words, int pe, port_offset dest, size_t bytes)
{
    _Static_assert(OSH_FLAG_DATA % 2 == 0 && OSH_FLAG_READY == OSH_FLAG_DATA + 1, "one halfword");
    osh_flag_await(words + OSH_FLAG_READY);
    *(volatile osh_any16 *)port_own(words + OSH_FLAG_DATA) = 0;
    if (PORT_BARE && bytes == sizeof(float))
        port_store(pe, dest, port_load_own(port_own(dest), sizeof(float)), sizeof(float));
    else
        port_put(SIM_CTX_LIBRARY, pe, dest, port_own(dest), bytes);
    osh_flag_raise(words + OSH_FLAG_DATA, pe);
}

/* Floating point passes from each rank to the next, the chunks following in a pipeline. */
void osh_tree_reduce_in_order(const struct osh_group *group, const struct osh_fold *fold)
{
    union osh_chunk own;
    osh_tree_barrier(group);
    if (fold->bytes == 0)
        return;
    const port_offset words = group->words;
    osh_kernel *const kernel = fold->kernel;
    const int last = group->set.size - 1, rank = group->rank;
    const int next = port_my_pe() + group->set.stride;
    size_t done = 0;
    do {
        const size_t bytes = size_min(fold->bytes - done, PORT_CHUNK_BYTES);
        const port_offset dest = fold->dest + done;
        port_move(rank == 0 ? port_own(dest) : &own, port_own(fold->source + done), bytes);
        if (rank != 0) {
            osh_flag_raise(words + OSH_FLAG_READY, port_my_pe() - group->set.stride);
            osh_flag_await(words + OSH_FLAG_DATA);
            kernel(port_own(dest), &own, bytes);
        }
        if (rank != last)
            pass_on(words, next, dest, bytes);
        else
            osh_flag_lower(words + OSH_FLAG_DATA);
    } while ((done += PORT_CHUNK_BYTES) < fold->bytes);
    osh_tree_spread(group, fold->dest, fold->bytes, last, fold->dest);
}

/* The same pipeline: a member receives its exclusive scan, and sends its inclusive one. */
void osh_tree_scan(const struct osh_group *group, const struct osh_fold *fold, bool exclusive)
{
    union osh_chunk own, total;
    osh_tree_barrier(group);
    for (size_t done = 0; done < fold->bytes; done += PORT_CHUNK_BYTES) {
        const size_t bytes = size_min(fold->bytes - done, PORT_CHUNK_BYTES);
        void *const dest = port_own(fold->dest + done);
        port_move(group->rank == 0 ? &total : &own, port_own(fold->source + done), bytes);
        if (group->rank != 0) {
            receive(group->words, port_my_pe() - group->set.stride);
            port_move(&total, dest, bytes);
            fold->kernel(&total, &own, bytes);
        }
        if (group->rank != group->set.size - 1)
            send(group->words, port_my_pe() + group->set.stride, fold->dest + done, &total, bytes);
        if (!exclusive)
            port_move(dest, &total, bytes);
        else if (group->rank == 0)
            __builtin_memset(dest, 0, bytes);
    }
}
