/* What one member can tell about its own call of a collective. */
#include "sim/tools/check/check.h"

#include "sim/util/pe_list.h"

static bool has_active_set(const struct sim_event *event)
{
    return event->team == SIM_HANDLE_INVALID && (event->psync || event->set.size != 0);
}

static void check_active_set(const struct sim_event *event)
{
    const struct sim_set *const set = &event->set;
    if (set->size < 1)
        sim_refuse(SIM_FINDING_ACTIVE_SET, "PE_size is %d, but an active set has at least one PE",
                   set->size);
    if (set->start < 0 || set->start >= sim_self.pes)
        sim_refuse(SIM_FINDING_ACTIVE_SET, "PE_start is %d, but the PEs are 0 to %d", set->start,
                   sim_self.pes - 1);
    if (set->stride == 0)
        sim_refuse(SIM_FINDING_ACTIVE_SET, "logPE_stride is negative, or too large for the mesh");
    const int64_t last = set->start + (int64_t)(set->size - 1) * set->stride;
    if (last >= sim_self.pes)
        sim_refuse(SIM_FINDING_ACTIVE_SET,
                   "the active set ends at PE %lld, but the PEs are 0 to %d\n"
                   "  PE_start is %d, PE_size is %d, and logPE_stride is %u: a stride of %d",
                   (long long)last, sim_self.pes - 1, set->start, set->size,
                   size_bits_for((uint64_t)set->stride), set->stride);
    if (sim_self.pe < set->start || sim_self.pe > last ||
        ((sim_self.pe - set->start) & (set->stride - 1)))
        sim_refuse(SIM_FINDING_ACTIVE_SET,
                   "it is not in the active set, which is %s\n  only its members may call",
                   sim_set_format(set).text);
    check_psync(event);
}

static void check_root(const struct sim_event *event)
{
    if (event->pe >= 0 && event->pe < event->set.size)
        return;
    const char *const group = has_active_set(event) ? "active set" : "team";
    const int last = event->set.size - 1;
    if (event->set.size == sim_self.pes)
        sim_refuse(SIM_FINDING_PE_RANGE, "PE_root is %d, but the PEs are 0 to %d", event->pe, last);
    sim_refuse(SIM_FINDING_PE_RANGE,
               "PE_root is %d, but the %s has members 0 to %d\n"
               "  the root is numbered within the %s, which is %s",
               event->pe, group, last, group, sim_set_format(&event->set).text);
}

static struct sim_string explain_shares(const struct check_buffer *buffer)
{
    const struct sim_event *const event = sim_call.event;
    const struct sim_string shares =
        sim_format("%s, and %s holds that many for each of %d PEs",
                   check_say_count("nelems", event->count).text, buffer->name, event->set.size);
    if (buffer->stride > 1)
        return sim_format("%s, %td elements apart", shares.text, buffer->stride);
    return shares;
}

static struct sim_string explain_total(const struct check_buffer *buffer)
{
    return sim_format("the PEs' nelems add up to %zu", buffer->count);
}

static struct check_buffer buffer_of(const struct sim_event *event, bool is_dest)
{
    return (struct check_buffer){.name = is_dest ? "dest" : "source",
                                 .address = is_dest ? event->dest : event->source,
                                 .count = event->count,
                                 .size = sim_element_size(event->flags),
                                 .alignment = check_alignment(event->flags),
                                 .written = is_dest,
                                 .explain = check_explain_count};
}

/* Makes a buffer hold `count` elements for each member, `stride` apart. */
static void spread(struct check_buffer *buffer, int members, ptrdiff_t stride)
{
    buffer->runs = size_multiply(buffer->count, (size_t)members);
    buffer->count = buffer->count > 0;
    buffer->stride = stride;
    buffer->explain = explain_shares;
}

static void check_apart(const struct sim_event *event, const struct check_buffer *dest,
                        const struct check_buffer *source)
{
    const bool in_place_works = event->kind == SIM_EVENT_REDUCE ||
                                event->kind == SIM_EVENT_BROADCAST || event->set.size == 1;
    const bool may_interleave = dest->stride > 1 || source->stride > 1;
    if (dest->count == 0 || (dest->address == source->address ? in_place_works : may_interleave) ||
        !check_overlap(dest->address, check_buffer_bytes(dest), source->address,
                       check_buffer_bytes(source)))
        return;
    sim_call_finding(SIM_FINDING_OVERLAP,
                     "dest and source overlap, and must be %s\n  dest is %s\n  source is %s",
                     in_place_works ? "the same or apart" : "apart",
                     sim_say_variable(dest->address, dest->size).text,
                     sim_say_variable(source->address, source->size).text);
}

void check_collective(const struct sim_event *event)
{
    if (has_active_set(event))
        check_active_set(event);
    else
        check_require_team(event);
    if (event->kind == SIM_EVENT_BROADCAST)
        check_root(event);
    if (event->count == 0)
        return;

    struct check_buffer dest = buffer_of(event, true), source = buffer_of(event, false);
    if (event->kind == SIM_EVENT_FCOLLECT)
        spread(&dest, event->set.size, 1);
    if (event->kind == SIM_EVENT_ALLTOALL) {
        check_strides(event, 1);
        spread(&dest, event->set.size, event->dest_stride);
        spread(&source, event->set.size, event->source_stride);
    }
    check_symmetric(&dest);
    check_symmetric(&source);
    check_apart(event, &dest, &source);
    if (event->kind == SIM_EVENT_REDUCE && has_active_set(event))
        check_pwrk(event);
}

/* What shows only when all the counts of a collect are known. */
void check_collected(const struct sim_event *event, const void *source_address, size_t most,
                     size_t total)
{
    struct check_buffer dest = buffer_of(event, true), source = buffer_of(event, false);
    dest.count = total;
    dest.explain = explain_total;
    source.address = source_address;
    source.count = most;
    check_symmetric(&dest);
    check_apart(event, &dest, &source);
}
