/* Barriers, and active sets. */
#include "libshmem/portable/group.h"

struct osh_group osh_active_set(const struct osh_members *members)
{
    const int start = members->start, size = members->size, pes = port_pe_count();
    /* A set of one may give any stride. A stride of 0 stands for one that is out of range. */
    const unsigned shift =
        size == 1 && members->log_stride >= 0 ? 0 : (unsigned)members->log_stride;
    struct osh_group group = {.set = {start, shift < 16 ? 1 << shift : 0, size},
                              .rank = -1,
                              .words = port_offset_of(members->psync)};
    const unsigned last = (unsigned)size - 1, distance = (unsigned)port_my_pe() - (unsigned)start;
    if (shift < 16 && (unsigned)start < (unsigned)pes &&
        last <= (unsigned)(pes - 1 - start) >> shift && distance <= last << shift &&
        distance >> shift << shift == distance) {
        group.rank = (int)(distance >> shift);
        group.extent = size << shift;
    }
    return group;
}

void osh_barrier_all(void)
{
    if (port_fast_barrier())
        return;
    struct sim_event event = osh_world_event(SIM_EVENT_BARRIER);
    port_begin(&event);
    osh_world_barrier();
    port_end(&event, 0);
}

static int synchronize(enum sim_event_kind kind, const struct osh_members *members)
{
    const struct osh_group group = osh_group_of(members);
    struct sim_event event = osh_group_event(kind, members, &group, NULL, NULL, 0, 0);
    port_begin(&event);
    const bool member = osh_group_has_caller(&group);
    if (kind == SIM_EVENT_BARRIER)
        port_complete(SIM_CTX_DEFAULT, PORT_EVERY_PE);
    if (member)
        osh_group_sync(&group);
    port_end(&event, !member);
    return !member;
}

void osh_barrier(const struct osh_members *members)
{
    synchronize(SIM_EVENT_BARRIER, members);
}

int osh_sync(const struct osh_members *members)
{
    return synchronize(SIM_EVENT_SYNC, members);
}
