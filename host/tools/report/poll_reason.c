/* What a loop polls, in words. */
#include "host/tools/report/poll.h"

#include <inttypes.h>
#include <unistd.h>

#include "host/tools/report/history.h"
#include "host/tools/report/reason.h"
#include "host/tools/report/threads.h"
#include "host/tools/report/windows.h"
#include "sim/segment/chip.h"
#include "sim/util/size.h"

static void print_value(FILE *out, uint64_t value, size_t bytes)
{
    if (bytes > sizeof value || !size_is_power_of_two(bytes))
        return;
    fputs(" (it is ", out);
    report_print_value(out, value, (sim_flags)bytes | SIM_SIGNED);
    fputc(')', out);
}

/* The newest allocation that holds the address, if the PE still remembers it. */
static bool find_block(struct sim_wait_record *variable, const struct report_job *job, uint32_t pe,
                       uint64_t address)
{
    struct sim_journal journal;
    if (!report_read_journal(job, pe, &journal))
        return false;
    for (uint32_t age = 1; age <= SIM_JOURNAL_BLOCKS; age++) {
        const struct sim_journal_block *block =
            &journal.blocks[(journal.allocations - age) % SIM_JOURNAL_BLOCKS];
        if (address - block->address >= block->bytes)
            continue;
        variable->in_heap = true;
        variable->address = address;
        variable->block_address = block->address;
        variable->block_site = block->site;
        report_read_name(variable->thread, block->label, variable->block_name);
        return true;
    }
    return false;
}

/* By this PE's own copy of what lies at that offset of a window. */
static void print_symmetric(FILE *out, const struct report_poll *poll,
                            const struct report_snapshot *snapshot,
                            const struct report_windows *windows, uint64_t offset)
{
    const struct report_job *job = snapshot->job;
    const uint64_t local =
        offset + (windows->header.map == SIM_MAP_EXACT ? 0 : job->segment->common->heap_address);
    struct sim_wait_record variable = {.thread = poll->thread,
                                       .address = report_windows_global(windows, offset)};
    if (poll->pe != REPORT_HOST &&
        (variable.address || find_block(&variable, job, poll->pe, local)))
        report_print_variable(out, snapshot, &variable, size_max(poll->read.bytes, 1), 1);
    else
        fprintf(out, "*%#" PRIx64, local);
}

static void print_owner(FILE *out, const struct report_poll *poll, const struct report_job *job,
                        uint32_t slot)
{
    const struct sim_header *header = job->segment->header;
    const uint32_t pe = sim_pe_of_slot(header, &job->group, slot);
    if (pe >= job->group.pes || report_slot(job, pe) != slot)
        fprintf(out, " on core %#x", SIM_CHIP_FIRST_ID + slot);
    else if (pe != poll->pe)
        fprintf(out, " on PE %u", pe);
}

void report_poll_reason(FILE *out, const struct report_poll *poll, const struct report_job *job,
                        struct report_symbols *symbols)
{
    const struct report_read *read = &poll->read;
    if (read->buffer) {
        fprintf(out, "polling offset %#" PRIx64 ", row %u, col %u", read->address, read->row,
                read->col);
        print_value(out, read->value, read->bytes);
        return;
    }
    struct report_windows windows;
    struct report_location at;
    report_windows_read(&windows, job, symbols, poll->pe, poll->thread);
    if (!read->address || !report_windows_locate(&windows, read->address, &at))
        return;
    if (read->pe >= 0 && (uint32_t)read->pe < job->group.pes && !at.is_dram) {
        at.slot = report_slot(job, (uint32_t)read->pe);
        at.in_segment = sim_window_at(&windows.header, at.slot) + at.offset;
    }

    fputs("polling ", out);
    if (at.is_dram) {
        fprintf(out, "*%#" PRIx64 " in DRAM", SIM_DRAM_ADDRESS + at.offset);
    } else {
        print_symmetric(out, poll, &(struct report_snapshot){.job = job, .symbols = symbols},
                        &windows, at.offset);
        print_owner(out, poll, job, at.slot);
    }
    uint64_t value = 0;
    if (read->pe != REPORT_UNKNOWN_PE &&
        pread(job->segment->fd, &value, size_min(read->bytes, sizeof value), (off_t)at.in_segment) >
            0)
        print_value(out, value, read->bytes);
}
