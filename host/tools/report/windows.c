#include "host/tools/report/windows.h"

#include <sys/stat.h>

#include "host/tools/report/threads.h"
#include "sim/segment/chip.h"

struct search {
    struct report_windows *windows;
    uint64_t inode;
};

static bool add_mapping(const struct report_mapping *mapping, void *context)
{
    const struct search *search = context;
    struct report_windows *windows = search->windows;
    if (mapping->is_shared && mapping->inode == search->inode)
        windows->list[windows->count++] = *mapping;
    else if (mapping->is_shared && windows->foreign_count < REPORT_MOST_FOREIGN)
        windows->foreign[windows->foreign_count++] = *mapping;
    else if (mapping->is_shared) /* the last one stands for all the rest */
        windows->foreign[REPORT_MOST_FOREIGN - 1].end = mapping->end;
    return windows->count < REPORT_MOST_WINDOWS;
}

void report_windows_read(struct report_windows *windows, const struct report_job *job,
                         struct report_symbols *symbols, uint32_t pe, pid_t pid)
{
    struct stat segment = {0};
    fstat(job->segment->fd, &segment);
    *windows = (struct report_windows){.header = sim_segment_settled_header(job->segment)};
    report_mappings_visit(pid, add_mapping, &(struct search){windows, segment.st_ino});
    if (pe == REPORT_HOST)
        return;
    windows->own_slot = report_slot(job, pe);
    windows->is_exact_core = windows->header.map == SIM_MAP_EXACT;
    for (size_t i = 0; i < windows->count && windows->globals.end == 0; i++) {
        uint64_t address = windows->list[i].start;
        if (report_locate(symbols, pid, &address))
            windows->globals = windows->list[i];
    }
}

/* A core of the exact map reaches its SRAM through a segment register, and not a mapping. */
static bool find_in_segment(const struct report_windows *windows, uint64_t address, uint64_t *at)
{
    if (windows->is_exact_core && address < SIM_SRAM_BYTES) {
        *at = sim_window_at(&windows->header, windows->own_slot) + address;
        return true;
    }
    for (size_t i = 0; i < windows->count; i++)
        if (address >= windows->list[i].start && address < windows->list[i].end) {
            *at = windows->list[i].offset + (address - windows->list[i].start);
            return true;
        }
    return false;
}

bool report_windows_locate(const struct report_windows *windows, uint64_t address,
                           struct report_location *location)
{
    const struct sim_header *header = &windows->header;
    const struct sim_area *dram = &header->areas[SIM_AREA_DRAM];
    uint64_t at;
    if (!find_in_segment(windows, address, &at))
        return false;
    if (at - dram->at < dram->bytes) {
        *location = (struct report_location){true, 0, at - dram->at, at};
        return true;
    }
    const uint64_t slot = (at - header->windows_at) >> header->window_bits;
    if (at < header->windows_at || slot >= header->rows << header->col_bits)
        return false;
    *location = (struct report_location){false, (uint32_t)slot,
                                         at - sim_window_at(header, (uint32_t)slot), at};
    return true;
}

bool report_windows_is_foreign(const struct report_windows *windows, uint64_t address)
{
    for (size_t i = 0; i < windows->foreign_count; i++)
        if (address >= windows->foreign[i].start && address < windows->foreign[i].end)
            return true;
    return false;
}

uint64_t report_windows_global(const struct report_windows *windows, uint64_t offset)
{
    const struct report_mapping *globals = &windows->globals;
    const uint64_t within =
        sim_window_at(&windows->header, windows->own_slot) + offset - globals->offset;
    return within < globals->end - globals->start ? globals->start + within : 0;
}
