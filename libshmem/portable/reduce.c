#include "libshmem/portable/reduce.h"

/* A member's source is read before its dest is written, so the two may be the same. */
static void reduce_chunk(const struct sim_set *set, const struct osh_fold *chunk, sim_flags flags)
{
    (void)flags;
    union osh_chunk total, next;
    int pe = set->start;
    for (int rank = 0; rank < set->size; rank++, pe += set->stride) {
        port_get(SIM_CTX_LIBRARY, pe, rank == 0 ? &total : &next, chunk->source, chunk->bytes);
        if (rank > 0)
            chunk->kernel(&total, &next, chunk->bytes);
    }
    while (pe != set->start) {
        pe -= set->stride;
        osh_write(pe, chunk->dest, &total, chunk->bytes);
    }
}

static void scan_chunk(const struct sim_set *set, const struct osh_fold *chunk, sim_flags flags)
{
    union osh_chunk total, next;
    int pe = set->start;
    for (int rank = 0; rank < set->size; rank++, pe += set->stride) {
        port_get(SIM_CTX_LIBRARY, pe, rank == 0 ? &total : &next, chunk->source, chunk->bytes);
        if (flags & SIM_EXCLUSIVE) {
            if (rank == 0)
                __builtin_memset(&next, 0, chunk->bytes);
            osh_write(pe, chunk->dest, rank == 0 ? &next : &total, chunk->bytes);
        }
        if (rank > 0)
            chunk->kernel(&total, &next, chunk->bytes);
        if (flags & SIM_INCLUSIVE)
            osh_write(pe, chunk->dest, &total, chunk->bytes);
    }
}

void osh_reduce_in(const struct osh_group *group, const struct osh_fold *fold, sim_flags flags)
{
    if (port_has_central_barrier())
        osh_central_share(group, fold, flags, reduce_chunk);
    else
        osh_tree_reduce(group, fold, flags);
}

static void scan_in(const struct osh_group *group, const struct osh_fold *fold, sim_flags flags)
{
    if (port_has_central_barrier())
        osh_central_share(group, fold, flags, scan_chunk);
    else
        osh_tree_scan(group, fold, flags & SIM_EXCLUSIVE);
}

OSH_INLINE int combine(const struct osh_members *members, void *dest, const void *source,
                       size_t count, osh_kernel *kernel, sim_flags flags, bool scans)
{
    const struct osh_fold fold = osh_fold_of(dest, source, count, kernel, flags);
    const struct osh_group group = osh_group_of(members);
    struct sim_event event =
        osh_group_event(SIM_EVENT_REDUCE, members, &group, dest, source, count, flags);
    port_begin(&event);
    const bool member = osh_group_has_caller(&group);
    if (member)
        (scans ? scan_in : osh_reduce_in)(&group, &fold, flags);
    port_end(&event, !member);
    return !member;
}

int osh_reduce(const struct osh_members *members, void *dest, const void *source, size_t count,
               osh_kernel *kernel, sim_flags flags)
{
    return combine(members, dest, source, count, kernel, flags, false);
}

int osh_scan(const struct osh_members *members, void *dest, const void *source, size_t count,
             osh_kernel *kernel, sim_flags flags)
{
    return combine(members, dest, source, count, kernel, flags, true);
}
