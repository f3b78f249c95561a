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
    (port_has_central_barrier() ? osh_central_##name : osh_tree_##name)(__VA_ARGS__)

/* Where writes are posted, this also drains the caller's. */
void osh_tree_barrier(const struct osh_group *group);
void osh_central_barrier(const struct osh_group *group);

/* The root's own dest is written only if `to_root`. */
void osh_tree_broadcast(const struct osh_group *group, void *dest, const void *source, size_t bytes,
                        int root, bool to_root);
void osh_central_broadcast(const struct osh_group *group, void *dest, const void *source,
                           size_t bytes, int root, bool to_root);

/* Unless `fixed`, each member has its own `bytes`, and one that has none may have no source. */
void osh_tree_collect(const struct osh_group *group, port_offset dest, port_offset source,
                      size_t bytes, bool fixed);
void osh_central_collect(const struct osh_group *group, port_offset dest, port_offset source,
                         size_t bytes, bool fixed);

/* Each member sends each other `runs` pieces of `run_bytes`, whose starts are a step apart. */
struct osh_alltoall {
    port_offset dest, source;
    size_t runs, run_bytes, dest_step, source_step;
};
void osh_tree_alltoall(const struct osh_group *group, const struct osh_alltoall *exchange);
void osh_central_alltoall(const struct osh_group *group, const struct osh_alltoall *exchange);

/*
 * A reduction or scan. The algorithm narrows it to one chunk after another, and has one member run
 * `task` on each: that reads the chunk from every source, and writes it to every dest.
 */
struct osh_reduction {
    const struct sim_set *set;
    osh_kernel *kernel;
    sim_flags flags;
    port_offset dest, source;
    size_t count, bytes;
};
typedef void osh_chunk_task(const struct osh_reduction *chunk);
void osh_tree_reduce(const struct osh_group *group, struct osh_reduction *job,
                     osh_chunk_task *task);
void osh_central_reduce(const struct osh_group *group, struct osh_reduction *job,
                        osh_chunk_task *task);

#endif
