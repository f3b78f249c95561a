#include "libshmem/core/reduce.h"

#include "sim/size.h"

union chunk {
    long double aligned;
    uint64_t words[PORT_CHUNK_BYTES / sizeof(uint64_t)];
};

/* A member's source is read before its dest is written, so the two may be the same. */
static void reduce_chunk(const struct sim_set *set, port_offset dest, port_offset source,
                         size_t count, core_kernel *kernel, sim_how how)
{
    const size_t bytes = port_bytes(count, sim_element_size(how));
    union chunk total, next;
    int pe = set->start;
    for (int rank = 0; rank < set->size; rank++, pe += set->stride) {
        port_get(SIM_CTX_LIBRARY, pe, rank == 0 ? &total : &next, source, bytes);
        if (how & SIM_EXCLUSIVE) {
            for (size_t i = 0; rank == 0 && i * sizeof(uint64_t) < bytes; i++)
                next.words[i] = 0;
            core_write(SIM_CTX_LIBRARY, pe, dest, rank == 0 ? &next : &total, bytes);
        }
        if (rank > 0)
            kernel(&total, &next, count);
        if (how & SIM_INCLUSIVE)
            core_write(SIM_CTX_LIBRARY, pe, dest, &total, bytes);
    }
    while (!(how & (SIM_INCLUSIVE | SIM_EXCLUSIVE)) && pe != set->start) {
        pe -= set->stride;
        core_write(SIM_CTX_LIBRARY, pe, dest, &total, bytes);
    }
}

/* The crew deals the chunks out in turn. */
void core_reduce_in(const struct core_group *group, port_offset dest, port_offset source,
                    size_t count, core_kernel *kernel, sim_how how)
{
    const size_t size = sim_element_size(how), bytes = port_bytes(count, size);
    const struct core_crew crew = core_crew_gather(group, bytes > PORT_CHUNK_BYTES ? bytes : 0);
    size_t per_chunk = PORT_CHUNK_BYTES;
    while (port_bytes(per_chunk, size) > PORT_CHUNK_BYTES)
        per_chunk /= 2;
    int turn = 0;
    for (size_t done = 0; crew.index >= 0 && done < count; done += per_chunk) {
        const size_t at = port_bytes(done, size);
        if (turn == crew.index)
            reduce_chunk(&group->set, dest + at, source + at, size_min(per_chunk, count - done),
                         kernel, how);
        turn = turn + 1 < crew.size ? turn + 1 : 0;
    }
    core_crew_dismiss(group, &crew);
}

int core_reduce(const struct core_members *members, void *dest, const void *source, size_t count,
                core_kernel *kernel, sim_how how)
{
    const struct core_group group = core_group_of(members);
    struct sim_event event =
        core_group_event(SIM_EVENT_REDUCE, members, &group, dest, source, count, how);
    port_begin(&event);
    const bool member = core_group_has_caller(&group);
    if (member)
        core_reduce_in(&group, port_offset_of(dest), port_offset_of(source), count, kernel, how);
    port_end(&event, !member);
    return !member;
}
