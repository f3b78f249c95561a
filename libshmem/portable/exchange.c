/* The collectives that only move data: broadcast, collect and all-to-all. */
#include "libshmem/portable/group.h"

int osh_broadcast(const struct osh_members *members, void *dest, const void *source, size_t count,
                  int root, sim_flags flags)
{
    const struct osh_group group = osh_group_of(members);
    struct sim_event event =
        osh_group_event(SIM_EVENT_BROADCAST, members, &group, dest, source, count, flags);
    event.pe = root;
    port_begin(&event);
    const bool valid = osh_group_has_caller(&group) && root >= 0 && root < group.set.size;
    if (valid)
        OSH_ALGORITHM(broadcast, &group, dest, source, port_bytes(count, sim_element_size(flags)),
                      root, !members->is_active_set);
    port_end(&event, !valid);
    return !valid;
}

static int collect_call(enum sim_event_kind kind, const struct osh_members *members, void *dest,
                        const void *source, size_t count, sim_flags flags)
{
    const struct osh_group group = osh_group_of(members);
    struct sim_event event = osh_group_event(kind, members, &group, dest, source, count, flags);
    port_begin(&event);
    const bool member = osh_group_has_caller(&group);
    if (member)
        OSH_ALGORITHM(collect, &group, port_offset_of(dest), port_offset_of(source),
                      port_bytes(count, sim_element_size(flags)), kind == SIM_EVENT_FCOLLECT);
    port_end(&event, !member);
    return !member;
}

int osh_collect(const struct osh_members *members, void *dest, const void *source, size_t count,
                sim_flags flags)
{
    return collect_call(SIM_EVENT_COLLECT, members, dest, source, count, flags);
}

int osh_fcollect(const struct osh_members *members, void *dest, const void *source, size_t count,
                 sim_flags flags)
{
    return collect_call(SIM_EVENT_FCOLLECT, members, dest, source, count, flags);
}

int osh_alltoall(const struct osh_members *members, void *dest, const void *source,
                 ptrdiff_t dest_stride, ptrdiff_t source_stride, size_t count, sim_flags flags)
{
    const struct osh_group group = osh_group_of(members);
    struct sim_event event =
        osh_group_event(SIM_EVENT_ALLTOALL, members, &group, dest, source, count, flags);
    event.dest_stride = dest_stride;
    event.source_stride = source_stride;
    port_begin(&event);
    const size_t size = sim_element_size(flags), bytes = port_bytes(count, size);
    struct osh_alltoall exchange = {
        .runs = 1, .run_bytes = bytes, .dest_step = bytes, .source_step = bytes};
    if (dest_stride != 1 || source_stride != 1)
        exchange = (struct osh_alltoall){.runs = count,
                                         .run_bytes = size,
                                         .dest_step = port_bytes((size_t)dest_stride, size),
                                         .source_step = port_bytes((size_t)source_stride, size)};
    const bool valid =
        osh_group_has_caller(&group) && (count == 0 || (dest_stride > 0 && source_stride > 0));
    if (valid) {
        exchange.dest = port_offset_of(dest);
        exchange.source = port_offset_of(source);
        OSH_ALGORITHM(alltoall, &group, &exchange);
    }
    port_end(&event, !valid);
    return !valid;
}
