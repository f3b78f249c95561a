/*
 * The commonest calls of osh.h, for a bare machine. Nothing watches or checks a call there, and an
 * entry point knows its type and operation. So these are compiled into the entry point, where all
 * but the one case folds away, and a program links neither the events nor the other cases.
 */
#ifndef LIBSHMEM_PORTABLE_IN_PLACE_H
#define LIBSHMEM_PORTABLE_IN_PLACE_H

#include "libshmem/portable/atomic.h"
#include "libshmem/portable/group.h"
#include "libshmem/portable/transfer.h"

/* As in shmem_TYPE_p and _g. The sized and `mem` routines promise no alignment. */
OSH_INLINE bool osh_is_scalar(size_t count, sim_flags flags)
{
    return __builtin_constant_p(count) && count == 1 && (flags & SIM_CLASS_MASK) != SIM_RAW &&
           sim_element_size(flags) <= sizeof(uint64_t);
}

OSH_INLINE void osh_put_inline(osh_ctx ctx, void *dest, const void *source, size_t count, int pe,
                               sim_flags flags)
{
    const size_t size = sim_element_size(flags);
    if (osh_is_scalar(count, flags))
        osh_store(pe, port_offset_of(dest), osh_load_scalar(source, size), size);
    else
        osh_put_run(ctx, dest, source, count, pe, flags);
}

OSH_INLINE void osh_get_inline(osh_ctx ctx, void *dest, const void *source, size_t count, int pe,
                               sim_flags flags)
{
    const size_t size = sim_element_size(flags);
    if (osh_is_scalar(count, flags))
        osh_store_scalar(dest, port_load(pe, port_offset_of(source), size), size);
    else
        osh_get_run(ctx, dest, source, count, pe, flags);
}

OSH_INLINE void osh_atomic_inline(osh_ctx ctx, const void *dest, const void *operands,
                                  void *fetched, int pe, sim_flags flags)
{
    (void)ctx;
    const struct osh_atomic_job job = osh_atomic_job_of(dest, operands, fetched, pe, flags);
    osh_atomic_perform(&job);
}

struct osh_scalar_wait {
    const volatile void *variable;
    uint64_t value, seen;
    int comparison;
    sim_flags flags;
};

OSH_INLINE bool osh_scalar_holds(void *argument)
{
    struct osh_scalar_wait *const wait = argument;
    wait->seen = port_load_own(wait->variable, sim_element_size(wait->flags));
    return osh_compares(wait->seen, wait->comparison, wait->value, wait->flags);
}

OSH_INLINE bool osh_wait_in_place(const volatile void *variable, int comparison, const void *value,
                                  void *seen, sim_flags flags)
{
    const size_t size = sim_element_size(flags);
    struct osh_scalar_wait wait = {variable, osh_load_scalar(value, size), 0, comparison, flags};
    bool held = true;
    if (flags & SIM_NONBLOCKING)
        held = osh_scalar_holds(&wait);
    else
        port_wait(osh_scalar_holds, &wait, port_offset_of(variable), size);
    if (seen)
        osh_store_scalar(seen, wait.seen, size);
    if (!held)
        port_idle();
    return held;
}

/* Null for the invalid team. An active set is taken on trust, and described in `room`. */
OSH_INLINE const struct osh_group *osh_group_in_place(const struct osh_members *members,
                                                      struct osh_group *room)
{
    if (!members->is_active_set)
        return osh_team_group(members->team);
    const unsigned shift = (unsigned)members->log_stride % 32; /* any will do for a set of one */
    *room = (struct osh_group){.set = {members->start, (int)(1U << shift), members->size},
                               .rank = (port_my_pe() - members->start) >> shift,
                               .extent = (int)((unsigned)members->size << shift),
                               .words = port_offset_of(members->psync)};
    return room;
}

OSH_INLINE int osh_sync_in_place(const struct osh_members *members)
{
    struct osh_group room;
    const struct osh_group *const group = osh_group_in_place(members, &room);
    if (group)
        osh_tree_barrier(group);
    return !group;
}

OSH_INLINE int osh_broadcast_in_place(const struct osh_members *members, void *dest,
                                      const void *source, size_t count, int root, sim_flags flags)
{
    struct osh_group room;
    const struct osh_group *const group = osh_group_in_place(members, &room);
    const bool valid =
        members->is_active_set || (group && (unsigned)root < (unsigned)group->set.size);
    if (valid)
        osh_tree_broadcast(group, dest, source, port_bytes(count, sim_element_size(flags)), root,
                           !members->is_active_set);
    return !valid;
}

OSH_INLINE int osh_fcollect_in_place(const struct osh_members *members, void *dest,
                                     const void *source, size_t count, sim_flags flags)
{
    struct osh_group room;
    const struct osh_group *const group = osh_group_in_place(members, &room);
    if (group)
        osh_tree_fcollect(group, port_offset_of(dest), port_offset_of(source),
                          port_bytes(count, sim_element_size(flags)));
    return !group;
}

OSH_INLINE int osh_reduce_in_place(const struct osh_members *members, void *dest,
                                   const void *source, size_t count, osh_kernel *kernel,
                                   sim_flags flags)
{
    struct osh_group room;
    const struct osh_group *const group = osh_group_in_place(members, &room);
    const struct osh_fold fold = osh_fold_of(dest, source, count, kernel, flags);
    if (group)
        osh_tree_reduce(group, &fold, flags);
    return !group;
}

#define osh_quiet(ctx) ((void)(ctx), osh_drain_all())
#define osh_wait osh_wait_in_place
#define osh_barrier_all osh_dissemination_barrier
#define osh_barrier (void)osh_sync_in_place /* with nothing delayed, they are the same */
#define osh_sync osh_sync_in_place
#define osh_broadcast osh_broadcast_in_place
#define osh_fcollect osh_fcollect_in_place
#define osh_reduce osh_reduce_in_place
#define port_fast_my_pe(pe) (*(pe) = port_my_pe(), true)
#define port_fast_pe_count(pes) (*(pes) = port_pe_count(), true)

#endif
