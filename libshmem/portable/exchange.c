/* The collectives that only move data: broadcast, collect and all-to-all. */
#include "libshmem/portable/group.h"
#include "sim/util/size.h"

enum {
    COLLECT_GUESS_BYTES = 1024 /* the crew is chosen before the counts are known */
};

static void broadcast(const struct osh_group *group, void *own_dest, const void *own_source,
                      size_t bytes, int root, bool to_root)
{
    const bool is_root = group->rank == root;
    if (port_meets() &&
        port_hand_out(&group->set, group->words,
                      !is_root || (to_root && own_dest != own_source) ? own_dest : NULL,
                      is_root ? own_source : NULL, bytes))
        return;
    const port_offset dest = port_offset_of(own_dest), source = port_offset_of(own_source);
    struct osh_crew crew = osh_crew_gather(group, bytes);
    if (!port_meets()) {
        crew.first = 0;
        crew.end = is_root ? group->set.size : 0;
    }
    const int root_pe = sim_set_member(&group->set, root);
    for (int rank = crew.first; bytes > 0 && rank < crew.end; rank++)
        if (rank != root || (to_root && dest != source))
            osh_copy(sim_set_member(&group->set, rank), dest, root_pe, source, bytes);
    osh_crew_dismiss(group, &crew);
}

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
        broadcast(&group, dest, source, port_bytes(count, sim_element_size(flags)), root,
                  !osh_is_active_set(members));
    port_end(&event, !valid);
    return !valid;
}

/* Starting after the sender spreads the senders over the mesh. */
static int next_rank(const struct osh_group *group, int rank)
{
    return rank + 1 < group->set.size ? rank + 1 : 0;
}

static void send_to_all(const struct osh_group *group, int sender, port_offset dest,
                        port_offset source, size_t bytes)
{
    const int from = sim_set_member(&group->set, sender);
    int rank = sender;
    do {
        rank = next_rank(group, rank);
        osh_copy(sim_set_member(&group->set, rank), dest, from, source, bytes);
    } while (rank != sender);
}

/*
 * A member that brings nothing may pass no source, and yet on the host move the others' data. So
 * there each member shows its own, in the flags that only the mesh's tree has a use for.
 */
static void show_source(const struct osh_group *group, port_offset source)
{
    if (port_meets())
        __builtin_memcpy(port_own(group->words), &source, sizeof source);
}

static port_offset source_shown_by(const struct osh_group *group, int rank, port_offset own)
{
    if (port_meets())
        port_get(SIM_CTX_LIBRARY, sim_set_member(&group->set, rank), &own, group->words,
                 sizeof own);
    return own;
}

static void collect(const struct osh_group *group, port_offset dest, port_offset source,
                    size_t bytes, bool fixed)
{
    const port_offset offer = group->words + offsetof(struct osh_sync_words, value);
    volatile uint32_t *const own_offer = fixed ? NULL : port_own(offer);
    if (own_offer) {
        own_offer[0] = (uint32_t)bytes;
        own_offer[1] = (uint32_t)((uint64_t)bytes >> 32);
        show_source(group, source);
    }
    const struct osh_crew crew = osh_crew_gather(
        group, size_multiply(fixed ? bytes : COLLECT_GUESS_BYTES, (size_t)group->set.size));
    for (int rank = 0; rank < crew.end; rank++) {
        if (own_offer) {
            uint32_t halves[2];
            port_get(SIM_CTX_LIBRARY, sim_set_member(&group->set, rank), halves, offer,
                     sizeof halves);
            bytes = (size_t)(halves[0] | (uint64_t)halves[1] << 32);
        }
        if (rank >= crew.first && bytes > 0)
            send_to_all(group, rank, dest, fixed ? source : source_shown_by(group, rank, source),
                        bytes);
        dest += bytes;
    }
    osh_crew_dismiss(group, &crew);
    if (own_offer) {
        own_offer[0] = own_offer[1] = 0;
        show_source(group, 0);
    }
}

static int collect_call(enum sim_event_kind kind, const struct osh_members *members, void *dest,
                        const void *source, size_t count, sim_flags flags)
{
    const struct osh_group group = osh_group_of(members);
    struct sim_event event = osh_group_event(kind, members, &group, dest, source, count, flags);
    port_begin(&event);
    const bool member = osh_group_has_caller(&group);
    if (member)
        collect(&group, port_offset_of(dest), port_offset_of(source),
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

/* What one member sends to another: `runs` pieces of `run_bytes`, so many bytes apart. */
struct parcel {
    size_t runs, run_bytes, dest_step, source_step;
};

static void alltoall(const struct osh_group *group, port_offset dest, port_offset source,
                     const struct parcel *parcel)
{
    const struct osh_crew crew = osh_crew_gather(
        group, size_multiply(parcel->runs * parcel->run_bytes, (size_t)group->set.size));
    for (int sender = crew.first; parcel->run_bytes > 0 && sender < crew.end; sender++) {
        const int from = sim_set_member(&group->set, sender);
        int rank = sender;
        do {
            rank = next_rank(group, rank);
            const int to = sim_set_member(&group->set, rank);
            for (size_t run = 0; run < parcel->runs; run++)
                osh_copy(to, dest + ((size_t)sender * parcel->runs + run) * parcel->dest_step, from,
                         source + ((size_t)rank * parcel->runs + run) * parcel->source_step,
                         parcel->run_bytes);
        } while (rank != sender);
    }
    osh_crew_dismiss(group, &crew);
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
    const struct parcel whole = {1, bytes, bytes, bytes};
    const struct parcel strided = {count, size, port_bytes((size_t)dest_stride, size),
                                   port_bytes((size_t)source_stride, size)};
    const bool valid =
        osh_group_has_caller(&group) && (count == 0 || (dest_stride > 0 && source_stride > 0));
    if (valid)
        alltoall(&group, port_offset_of(dest), port_offset_of(source),
                 dest_stride == 1 && source_stride == 1 ? &whole : &strided);
    port_end(&event, !valid);
    return !valid;
}
