#include "libshmem/portable/reduce.h"

union chunk {
    long double aligned;
    uint64_t words[PORT_CHUNK_BYTES / sizeof(uint64_t)];
};

/* A member's source is read before its dest is written, so the two may be the same. */
static void reduce_chunk(const struct osh_reduction *job)
{
    const struct sim_set *const set = job->set;
    union chunk total, next;
    int pe = set->start;
    for (int rank = 0; rank < set->size; rank++, pe += set->stride) {
        port_get(SIM_CTX_LIBRARY, pe, rank == 0 ? &total : &next, job->source, job->bytes);
        if (rank > 0)
            job->kernel(&total, &next, job->count);
    }
    while (pe != set->start) {
        pe -= set->stride;
        osh_write(pe, job->dest, &total, job->bytes);
    }
}

static void scan_chunk(const struct osh_reduction *job)
{
    const struct sim_set *const set = job->set;
    union chunk total, next;
    int pe = set->start;
    for (int rank = 0; rank < set->size; rank++, pe += set->stride) {
        port_get(SIM_CTX_LIBRARY, pe, rank == 0 ? &total : &next, job->source, job->bytes);
        if (job->flags & SIM_EXCLUSIVE) {
            for (size_t i = 0; rank == 0 && i * sizeof(uint64_t) < job->bytes; i++)
                next.words[i] = 0;
            osh_write(pe, job->dest, rank == 0 ? &next : &total, job->bytes);
        }
        if (rank > 0)
            job->kernel(&total, &next, job->count);
        if (job->flags & SIM_INCLUSIVE)
            osh_write(pe, job->dest, &total, job->bytes);
    }
}

OSH_INLINE void run(const struct osh_group *group, struct osh_reduction *job, osh_chunk_task *task)
{
    job->set = &group->set;
    if (task == reduce_chunk && !port_has_central_barrier())
        osh_tree_reduce(group, job->dest, job->source, job->count, job->kernel, job->flags);
    else
        OSH_ALGORITHM(share, group, job, task);
}

void osh_reduce_in(const struct osh_group *group, port_offset dest, port_offset source,
                   size_t count, osh_kernel *kernel, sim_flags flags)
{
    struct osh_reduction job = {
        .kernel = kernel, .flags = flags, .dest = dest, .source = source, .count = count};
    run(group, &job, reduce_chunk);
}

OSH_INLINE int combine(const struct osh_members *members, void *dest, const void *source,
                       size_t count, osh_kernel *kernel, sim_flags flags, osh_chunk_task *task)
{
    struct osh_reduction job = {.kernel = kernel,
                                .flags = flags,
                                .dest = port_offset_of(dest),
                                .source = port_offset_of(source),
                                .count = count};
    const struct osh_group group = osh_group_of(members);
    struct sim_event event =
        osh_group_event(SIM_EVENT_REDUCE, members, &group, dest, source, count, flags);
    port_begin(&event);
    const bool member = osh_group_has_caller(&group);
    if (member)
        run(&group, &job, task);
    port_end(&event, !member);
    return !member;
}

int osh_reduce(const struct osh_members *members, void *dest, const void *source, size_t count,
               osh_kernel *kernel, sim_flags flags)
{
    return combine(members, dest, source, count, kernel, flags, reduce_chunk);
}

int osh_scan(const struct osh_members *members, void *dest, const void *source, size_t count,
             osh_kernel *kernel, sim_flags flags)
{
    return combine(members, dest, source, count, kernel, flags, scan_chunk);
}
