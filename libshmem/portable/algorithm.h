/*
 * The algorithms for collectives, and the one place that chooses between them:
 *
 *   tree.c     needs only remote stores: on the chip, in the exact map and under --profile
 *   central.c  needs the port's central barrier, and lets one PE copy for others: otherwise
 *
 * Every member of the group calls the same function, with valid arguments. None returns before all
 * have called it and its own dest is complete, and each leaves the group's sync words zero (but
 * for reducing into them). Addresses are the caller's own.
 */
#ifndef LIBSHMEM_PORTABLE_ALGORITHM_H
#define LIBSHMEM_PORTABLE_ALGORITHM_H

#include "libshmem/portable/order.h"
#include "libshmem/portable/team.h"

/* Not a table: on the chip the test is constant, and only the functions in use are linked. */
#define OSH_ALGORITHM(name, ...)                                                                   \
    (port_has_central_barrier() ? osh_central_##name(__VA_ARGS__) : osh_tree_##name(__VA_ARGS__))

/* Where writes are posted, this also drains the caller's. */
void osh_tree_barrier(const struct osh_group *group);
/* For all the PEs of a bare machine: half the tree's steps, for more messages. */
void osh_dissemination_barrier(void);
void osh_central_barrier(const struct osh_group *group);

/*
 * From the root's `source` down a binomial tree, into each other member's `dest`. With no bytes, it
 * is a barrier's release.
 */
void osh_tree_spread(const struct osh_group *group, port_offset dest, size_t bytes, int root,
                     port_offset source);

/* The root's own dest is written only if `to_root`. */
OSH_INLINE void osh_tree_broadcast(const struct osh_group *group, void *dest, const void *source,
                                   size_t bytes, int root, bool to_root)
{
    const port_offset to = port_offset_of(dest), from = port_offset_of(source);
    osh_tree_barrier(group);
    if (bytes == 0)
        return;
    osh_tree_spread(group, to, bytes, root, from);
    if (to_root && group->rank == root && to != from)
        port_copy(port_my_pe(), to, port_my_pe(), from, bytes);
}
void osh_central_broadcast(const struct osh_group *group, void *dest, const void *source,
                           size_t bytes, int root, bool to_root);

/* Unless `fixed`, each member has its own `bytes`, and one that has none may have no source. */
void osh_tree_collect(const struct osh_group *group, port_offset dest, port_offset source,
                      size_t bytes, bool fixed);
void osh_tree_fcollect(const struct osh_group *group, port_offset dest, port_offset source,
                       size_t bytes);
void osh_central_collect(const struct osh_group *group, port_offset dest, port_offset source,
                         size_t bytes, bool fixed);

/* Each member sends each other `runs` pieces of `run_bytes`, whose starts are a step apart. */
struct osh_alltoall {
    port_offset dest, source;
    size_t runs, run_bytes, dest_step, source_step;
};
void osh_tree_alltoall(const struct osh_group *group, const struct osh_alltoall *exchange);
void osh_central_alltoall(const struct osh_group *group, const struct osh_alltoall *exchange);

/* What a reduction or a scan combines. */
struct osh_fold {
    osh_kernel *kernel;
    port_offset dest, source;
    size_t bytes;
};

_Static_assert(PORT_CHUNK_BYTES % 16 == 0 && PORT_CHUNK_BYTES % sizeof(long double) == 0,
               "a chunk holds whole elements of every type");
union osh_chunk {
    long double aligned;
    char bytes[PORT_CHUNK_BYTES];
};

/*
 * A central reduction or scan. One member runs `task` on each chunk: that reads the chunk from
 * every source, and writes it to every dest.
 */
typedef void osh_chunk_task(const struct sim_set *set, const struct osh_fold *chunk,
                            sim_flags flags);
void osh_central_share(const struct osh_group *group, const struct osh_fold *fold, sim_flags flags,
                       osh_chunk_task *task);

void osh_tree_reduce_by_halves(const struct osh_group *group, const struct osh_fold *fold);
void osh_tree_reduce_in_order(const struct osh_group *group, const struct osh_fold *fold);
void osh_tree_scan(const struct osh_group *group, const struct osh_fold *fold, bool exclusive);

OSH_INLINE struct osh_fold osh_fold_of(const void *dest, const void *source, size_t count,
                                       osh_kernel *kernel, sim_flags flags)
{
    return (struct osh_fold){kernel, port_offset_of(dest), port_offset_of(source),
                             port_bytes(count, sim_element_size(flags))};
}

/* Only integers give the same bits however they are grouped. */
OSH_INLINE void osh_tree_reduce(const struct osh_group *group, const struct osh_fold *fold,
                                sim_flags flags)
{
    const sim_flags class = flags & SIM_CLASS_MASK;
    if (class == SIM_SIGNED || class == SIM_UNSIGNED)
        osh_tree_reduce_by_halves(group, fold);
    else
        osh_tree_reduce_in_order(group, fold);
}

#endif
