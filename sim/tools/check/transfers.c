/* Calls that concern one or two PEs: transfers, signals, atomics, waits and locks. */
#include "sim/tools/check/check.h"

#include "sim/abi/user_lock.h"
#include "sim/memory/address.h"
#include "sim/memory/transfer.h"
#include "sim/util/atomic.h"

static _Noreturn void refuse_pe(const struct sim_event *event, const char *name, int pe)
{
    const int size = event->set.size;
    if (event->team != SIM_TEAM_WORLD)
        sim_refuse(SIM_FINDING_PE_RANGE,
                   "%s is %d, but the context's team has PEs 0 to %d\n"
                   "  PEs are numbered within the team: see shmem_team_translate_pe",
                   name, pe, size - 1);
    const char *const cure = pe == size ? "\n  a right neighbor is (me + 1) % n"
                             : pe == -1 ? "\n  a left neighbor is (me + n - 1) % n"
                                        : "";
    if (size == 1)
        sim_refuse(SIM_FINDING_PE_RANGE, "%s is %d, but the only PE is 0\n  oshrun -np starts more",
                   name, pe);
    sim_refuse(SIM_FINDING_PE_RANGE, "%s is %d, but the PEs are 0 to %d%s", name, pe, size - 1,
               cure);
}

static void check_target(const struct sim_event *event)
{
    if (event->ctx != SIM_CTX_DEFAULT)
        check_require_context(event);
    if ((unsigned)event->pe >= (unsigned)event->set.size)
        refuse_pe(event, "pe", event->pe);
}

static bool is_strided(const struct sim_event *event)
{
    return event->blocks != 1 || event->dest_stride || event->source_stride;
}

static struct sim_string explain_strides(const struct check_buffer *buffer)
{
    const struct sim_string counts =
        buffer->count == 1 ? check_say_count("nelems", buffer->runs)
                           : sim_format("%s, %s", check_say_count("bsize", buffer->count).text,
                                        check_say_count("nblocks", buffer->runs).text);
    return sim_format("%s, and %s is %td: strides count elements of %s", counts.text,
                      buffer->written ? "dst" : "sst", buffer->stride,
                      sim_say_bytes(buffer->size).text);
}

void check_strides(const struct sim_event *event, size_t least)
{
    const bool dest_is_good = event->dest_stride > 0 && (size_t)event->dest_stride >= least;
    if (dest_is_good && event->source_stride > 0 && (size_t)event->source_stride >= least)
        return;
    sim_misuse("%s is %td, but a stride must be at least %s%zu", dest_is_good ? "sst" : "dst",
               dest_is_good ? event->source_stride : event->dest_stride, least > 1 ? "bsize, " : "",
               least);
}

static void check_signal(const struct sim_event *event, size_t dest_bytes)
{
    if (event->signal_op != SIM_SET && event->signal_op != SIM_ADD)
        sim_misuse("sig_op is neither SHMEM_SIGNAL_SET nor SHMEM_SIGNAL_ADD");
    check_symmetric(&(struct check_buffer){.name = "sig_addr",
                                           .address = event->signal,
                                           .count = 1,
                                           .size = sizeof *event->signal,
                                           .alignment = check_alignment(sizeof *event->signal),
                                           .written = true});
    if (check_overlap(event->dest, dest_bytes, event->signal, sizeof *event->signal))
        sim_call_finding(SIM_FINDING_OVERLAP,
                         "sig_addr lies within dest, and they must not overlap\n  it is %s",
                         sim_say_variable(event->signal, sizeof *event->signal).text);
}

/* The fast paths' own test, so that a call gets the same answer on every path. */
static bool is_valid(const struct sim_event *event, const void *remote, const void *local,
                     bool has_local)
{
    const size_t size = sim_element_size(event->flags);
    const struct sim_transfer transfer = {event->ctx, event->pe,    remote, local,
                                          has_local,  event->count, size};
    const uint32_t pes = sim_self.no_fast_paths ? 0 : (uint32_t)sim_self.pes;
    uint64_t offset;
    return sim_transfer_is_valid(transfer, &pes, SIM_LOOKUP_RECENT, &offset);
}

void check_transfer(const struct sim_event *event)
{
    const bool strided = is_strided(event), signals = event->signal || event->signal_op;
    const bool puts = event->kind == SIM_EVENT_PUT;
    if (!strided && !signals &&
        is_valid(event, puts ? event->dest : event->source, puts ? event->source : event->dest,
                 true))
        return;
    check_target(event);
    const size_t count = event->blocks ? event->count : 0;
    if (strided && count > 0)
        check_strides(event, count);
    const struct check_buffer dest = {.name = "dest",
                                      .address = event->dest,
                                      .count = count,
                                      .runs = event->blocks,
                                      .stride = event->dest_stride,
                                      .size = sim_element_size(event->flags),
                                      .alignment = check_alignment(event->flags),
                                      .written = true,
                                      .explain = strided ? explain_strides : check_explain_count};
    struct check_buffer source = dest;
    source.name = "source";
    source.address = event->source;
    source.stride = event->source_stride;
    source.written = false;
    check_symmetric(puts ? &dest : &source);
    check_local(puts ? &source : &dest);
    if (signals)
        check_signal(event, check_buffer_bytes(&dest));
}

void check_atomic(const struct sim_event *event)
{
    if (is_valid(event, event->dest, event->fetched, event->flags & SIM_NONBLOCKING))
        return;
    check_target(event);
    const bool written = (event->flags & SIM_OP_MASK) != SIM_FETCH;
    struct check_buffer variable = {.name = written ? "dest" : "source",
                                    .address = event->dest,
                                    .count = 1,
                                    .size = sim_element_size(event->flags),
                                    .alignment = check_alignment(event->flags),
                                    .written = written};
    check_symmetric(&variable);
    if (event->flags & SIM_NONBLOCKING) {
        variable.name = "fetch";
        variable.address = event->fetched;
        check_local(&variable);
    }
}

void check_wait(const struct sim_event *event)
{
    if (event->comparison < SIM_EQ || event->comparison > SIM_LE)
        sim_misuse("cmp is %d, which is none of SHMEM_CMP_EQ, _NE, _GT, _GE, _LT and _LE\n"
                   "  the comparison comes before the value",
                   event->comparison);
    const sim_flags mode = event->flags & SIM_OP_MASK;
    struct check_buffer array = {.name = mode ? "ivars" : "ivar",
                                 .address = event->dest,
                                 .count = event->count,
                                 .size = sim_element_size(event->flags),
                                 .alignment = check_alignment(event->flags),
                                 .explain = mode ? check_explain_count : NULL};
    check_symmetric(&array);
    if (event->flags & SIM_VECTOR) {
        array.name = "cmp_values";
        array.address = event->source;
        check_local(&array);
    }
    if (event->wait.status) {
        array.name = "status";
        array.address = event->wait.status;
        array.size = sizeof(int);
        check_local(&array);
    }
    if (mode == SIM_SOME) {
        array.name = "indices";
        array.address = event->wait.indices;
        array.size = sizeof(size_t);
        check_local(&array);
    }
}

static bool holds_lock(int pe, const void *lock)
{
    return sim_load(sim_address(pe, sim_offset_of(lock))) & SIM_LOCK_HELD;
}

/* The PE that holds the event's lock, or -1. */
static int holder_of(const struct sim_event *event)
{
    if (event->flags & SIM_PLACED)
        return (int)sim_load(sim_address(event->pe, sim_offset_of(event->dest))) - 1;
    if (holds_lock(sim_self.pe, event->dest))
        return sim_self.pe;
    int holder = sim_self.pes - 1;
    while (holder >= 0 && !holds_lock(holder, event->dest))
        holder--;
    return holder;
}

void check_lock(const struct sim_event *event)
{
    check_symmetric(&(struct check_buffer){.name = "lock",
                                           .address = event->dest,
                                           .count = 1,
                                           .size = sizeof(uint32_t),
                                           .alignment = sizeof(uint32_t),
                                           .written = true});
    if ((unsigned)event->pe >= (unsigned)sim_self.pes)
        refuse_pe(event, "pe", event->pe);
    if (event->kind != SIM_EVENT_CLEAR_LOCK)
        return;
    const int holder = holder_of(event);
    if (holder == sim_self.pe)
        return;
    sim_refuse(SIM_FINDING_UNHELD_LOCK, "the lock is held by %s\n  it is %s",
               holder >= 0 ? sim_format("PE %d, not by this PE", holder).text : "no PE",
               sim_say_variable(event->dest, sizeof(long)).text);
}

void check_quiet(const struct sim_event *event)
{
    check_context(event);
    if (event->ctx == SIM_HANDLE_INVALID)
        return;
    const int *const pes = event->quiet.pes;
    check_local(&(struct check_buffer){
        .name = "target_pes", .address = pes, .count = event->quiet.count, .size = sizeof *pes});
    for (size_t i = 0; i < event->quiet.count; i++)
        if ((unsigned)pes[i] >= (unsigned)event->set.size)
            refuse_pe(event, sim_format("target_pes[%zu]", i).text, pes[i]);
}
