#include "host/tools/report/reason.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "host/tools/report/places.h"
#include "host/tools/report/threads.h"
#include "sim/abi/user_lock.h"
#include "sim/util/hash.h"
#include "sim/util/pe_list.h"
#include "sim/util/size.h"

enum {
    VALUES_SHOWN = 8,
    VALUES_HASHED = 64
};

/* Both targets are little-endian. */
static uint64_t load(const struct report_job *job, uint32_t pe, uint64_t offset, size_t size)
{
    const struct sim_segment *segment = job->segment;
    const struct sim_header header = sim_segment_settled_header(segment);
    if (pe >= job->group.pes || offset >> header.window_bits != 0)
        return 0;
    const uint64_t at = sim_window_at(&header, report_slot(job, pe)) + offset;
    uint64_t value = 0;
    return pread(segment->fd, &value, size, (off_t)at) == (ssize_t)size ? value : 0;
}

void report_print_value(FILE *out, uint64_t value, sim_flags flags)
{
    const unsigned unused = 64 - 8 * (unsigned)sim_element_size(flags);
    if ((flags & SIM_CLASS_MASK) == SIM_SIGNED)
        fprintf(out, "%" PRId64, (int64_t)(value << unused) >> unused);
    else
        fprintf(out, "%" PRIu64, value << unused >> unused);
}

void report_print_variable(FILE *out, const struct report_snapshot *snapshot,
                           const struct sim_wait_record *record, size_t size, uint64_t count)
{
    if (!record->in_heap) {
        if (!report_variable(out, snapshot->symbols, record->thread, record->address, size * count))
            fprintf(out, "*%#" PRIx64, record->address);
        return;
    }
    if (record->block_name[0]) {
        fputs(record->block_name, out);
        report_note_label(record->block_name);
    } else {
        fputs("(block from ", out);
        report_origin(out, snapshot->symbols, record->thread, record->block_site);
        fputc(')', out);
    }
    const uint64_t within = record->address - record->block_address;
    if (within % size)
        fprintf(out, "+%" PRIu64, within);
    else
        fprintf(out, "[%" PRIu64 "]", within / size);
}

static const char *comparison_text(int comparison)
{
    static const char *const texts[] = {[SIM_EQ] = "==", [SIM_NE] = "!=", [SIM_GT] = ">",
                                        [SIM_GE] = ">=", [SIM_LT] = "<",  [SIM_LE] = "<="};
    return comparison >= SIM_EQ && comparison <= SIM_LE ? texts[comparison] : "?";
}

static void print_condition(FILE *out, const struct report_snapshot *snapshot,
                            const struct report_wait *wait)
{
    const struct sim_wait_record *record = &wait->record;
    const size_t size = sim_element_size(record->flags);
    if (size == 0 || size > sizeof(uint64_t))
        return;
    fputs("for ", out);
    if (record->count > 1)
        fprintf(out, "%s of %" PRIu64 " values from ",
                (record->flags & SIM_OP_MASK) == SIM_ALL ? "all" : "any", record->count);
    report_print_variable(out, snapshot, record, size, record->count);
    fprintf(out, " %s ", comparison_text(record->comparison));
    if (record->count > 1 && (record->flags & SIM_VECTOR))
        fputs("cmp_values", out);
    else
        report_print_value(out, record->value, record->flags);

    fputs(record->count > 1 ? " (they are " : " (it is ", out);
    for (uint64_t i = 0; i < record->count && i < VALUES_SHOWN; i++) {
        fputs(i ? ", " : "", out);
        report_print_value(out, load(snapshot->job, wait->pe, record->offset + i * size, size),
                           record->flags);
    }
    fputs(record->count > VALUES_SHOWN ? ", ...)" : ")", out);
}

uint64_t report_hash_awaited(const struct report_job *job, uint32_t pe)
{
    uint64_t hash = 0;
    struct sim_wait_record record;
    for (uint32_t cursor = 0; report_next_wait(job, pe, &cursor, &record);) {
        const size_t size = size_min(sim_element_size(record.flags), sizeof hash);
        for (size_t i = 0; record.kind == SIM_EVENT_WAIT && i < record.count && i < VALUES_HASHED;
             i++) {
            const uint64_t value = load(job, pe, record.offset + i * size, size);
            hash = sim_hash(hash, &value, sizeof value);
        }
    }
    return hash;
}

static bool holds_lock(const struct report_snapshot *snapshot, const struct sim_wait_record *record,
                       uint32_t pe)
{
    if (record->flags & SIM_PLACED)
        return load(snapshot->job, (uint32_t)record->pe, record->offset, sizeof(uint32_t)) ==
               pe + 1;
    return load(snapshot->job, pe, record->offset, sizeof(uint32_t)) & SIM_LOCK_HELD;
}

static void print_lock(FILE *out, const struct report_snapshot *snapshot,
                       const struct report_wait *wait)
{
    fputs("for ", out);
    report_print_variable(out, snapshot, &wait->record, sizeof(long), 1);
    if (wait->record.flags & SIM_PLACED)
        fprintf(out, " on PE %d", wait->record.pe);
    for (uint32_t pe = 0; pe < snapshot->job->group.pes; pe++) {
        if (holds_lock(snapshot, &wait->record, pe)) {
            if (pe == wait->pe)
                fputs(", which it holds itself", out);
            else
                fprintf(out, ", held by PE %u", pe);
            return;
        }
    }
    fputs(", which no PE holds: was it 0 before its first use?", out);
}

static bool is_final_finalize(const struct sim_wait_record *record)
{
    return record->kind == SIM_EVENT_FINALIZE && record->count == 0;
}

static bool is_collective(const struct sim_wait_record *record)
{
    return sim_event_is_collective(record->kind) && record->set.size > 0;
}

static bool has_same_members(const struct sim_wait_record *a, const struct sim_wait_record *b)
{
    return is_collective(b) && memcmp(&a->set, &b->set, sizeof a->set) == 0;
}

static void print_absent(FILE *out, const struct report_snapshot *snapshot,
                         const struct sim_wait_record *record)
{
    struct sim_pes present = {0}, nearby = {0}, absent = {0};
    for (size_t i = 0; i < snapshot->count; i++) {
        const struct sim_wait_record *other = &snapshot->waits[i].record;
        if (has_same_members(record, other) &&
            is_final_finalize(other) == is_final_finalize(record))
            sim_pes_add(other->set_key == record->set_key ? &present : &nearby,
                        snapshot->waits[i].pe);
    }
    bool all_nearby = true;
    for (int rank = 0; rank < record->set.size; rank++) {
        const uint32_t pe = (uint32_t)sim_set_member(&record->set, rank);
        if (pe >= snapshot->job->group.pes || sim_pes_has(&present, pe) ||
            (is_final_finalize(record) && report_has_exited(snapshot->job, pe)))
            continue;
        sim_pes_add(&absent, pe);
        all_nearby &= sim_pes_has(&nearby, pe);
    }
    if (sim_pes_count(&absent) == 0)
        return;
    fprintf(out, "for %s", sim_pes_format(&absent).text);
    if (all_nearby)
        fputs(", busy with another team or pSync", out);
    else if ((uint32_t)record->set.size < snapshot->job->group.pes)
        fprintf(out, ", of %s", sim_set_format(&record->set).text);
}

void report_reason(FILE *out, const struct report_snapshot *snapshot,
                   const struct report_wait *wait)
{
    if (wait->record.kind == SIM_EVENT_WAIT)
        print_condition(out, snapshot, wait);
    else if (wait->record.kind == SIM_EVENT_SET_LOCK)
        print_lock(out, snapshot, wait);
    else if (is_collective(&wait->record))
        print_absent(out, snapshot, &wait->record);
}
