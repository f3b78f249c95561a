#include "libshmem/portable/reduce.h"

#include "sim/util/size.h"

union chunk {
    long double aligned;
    uint64_t words[PORT_CHUNK_BYTES / sizeof(uint64_t)];
};

struct chunk_job {
    const struct sim_set *set;
    osh_kernel *kernel;
    sim_flags flags;
    port_offset dest, source;
    size_t count, bytes;
};

/* A member's source is read before its dest is written, so the two may be the same. */
typedef void chunk_task(const struct chunk_job *job);

static void reduce_chunk(const struct chunk_job *job)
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
        osh_write(SIM_CTX_LIBRARY, pe, job->dest, &total, job->bytes);
    }
}

static void scan_chunk(const struct chunk_job *job)
{
    const struct sim_set *const set = job->set;
    union chunk total, next;
    int pe = set->start;
    for (int rank = 0; rank < set->size; rank++, pe += set->stride) {
        port_get(SIM_CTX_LIBRARY, pe, rank == 0 ? &total : &next, job->source, job->bytes);
        if (job->flags & SIM_EXCLUSIVE) {
            for (size_t i = 0; rank == 0 && i * sizeof(uint64_t) < job->bytes; i++)
                next.words[i] = 0;
            osh_write(SIM_CTX_LIBRARY, pe, job->dest, rank == 0 ? &next : &total, job->bytes);
        }
        if (rank > 0)
            job->kernel(&total, &next, job->count);
        if (job->flags & SIM_INCLUSIVE)
            osh_write(SIM_CTX_LIBRARY, pe, job->dest, &total, job->bytes);
    }
}

/* The crew deals the chunks out in turn. `job` comes describing the whole. */
static void deal_chunks(const struct osh_group *group, struct chunk_job *job, chunk_task *task)
{
    const size_t size = sim_element_size(job->flags);
    size_t count = job->count, per_chunk = PORT_CHUNK_BYTES;
    while (port_bytes(per_chunk, size) > PORT_CHUNK_BYTES) /* i386's long double has 12 bytes */
        per_chunk /= 2;
    job->set = &group->set;
    const struct osh_crew crew =
        osh_crew_gather(group, count > per_chunk ? port_bytes(count, size) : 0);
    for (int turn = 0; crew.index >= 0 && count > 0; turn = turn + 1 < crew.size ? turn + 1 : 0) {
        job->count = size_min(count, per_chunk);
        job->bytes = port_bytes(job->count, size);
        if (turn == crew.index)
            task(job);
        count -= job->count;
        job->dest += job->bytes;
        job->source += job->bytes;
    }
    osh_crew_dismiss(group, &crew);
}

void osh_reduce_in(const struct osh_group *group, port_offset dest, port_offset source,
                   size_t count, osh_kernel *kernel, sim_flags flags)
{
    struct chunk_job job = {
        .kernel = kernel, .flags = flags, .dest = dest, .source = source, .count = count};
    deal_chunks(group, &job, reduce_chunk);
}

static inline int combine(const struct osh_members *members, void *dest, const void *source,
                          size_t count, osh_kernel *kernel, sim_flags flags, chunk_task *task)
{
    struct chunk_job job = {.kernel = kernel,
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
        deal_chunks(&group, &job, task);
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
