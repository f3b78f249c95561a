/* Where a process has the mesh's memory, and which core's an address is. */
#ifndef HOST_TOOLS_REPORT_WINDOWS_H
#define HOST_TOOLS_REPORT_WINDOWS_H

#include "host/tools/report/mappings.h"
#include "host/tools/report/report.h"
#include "host/tools/report/symbols.h"

enum {
    REPORT_MOST_WINDOWS = 160, /* the exact map has two for each core */
    REPORT_MOST_FOREIGN = 32,
};

struct report_windows {
    struct sim_header header;
    uint32_t own_slot;
    bool is_exact_core;
    struct report_mapping globals; /* the program's own; empty for a host */
    size_t count;
    struct report_mapping list[REPORT_MOST_WINDOWS];
    size_t foreign_count;
    struct report_mapping foreign[REPORT_MOST_FOREIGN]; /* shared, but not the mesh's */
};

struct report_location {
    bool is_dram;
    uint32_t slot;
    uint64_t offset;     /* in that window, or in DRAM */
    uint64_t in_segment; /* the same, in the segment's file */
};

/* `pe` may be REPORT_HOST. */
void report_windows_read(struct report_windows *windows, const struct report_job *job,
                         struct report_symbols *symbols, uint32_t pe, pid_t pid);

/* False if the address is not in the mesh's memory. */
bool report_windows_locate(const struct report_windows *windows, uint64_t address,
                           struct report_location *location);

/* Whether the address is in memory that a process outside the job may share. */
bool report_windows_is_foreign(const struct report_windows *windows, uint64_t address);

/* The address by which the program knows that offset of its own globals, or 0. */
uint64_t report_windows_global(const struct report_windows *windows, uint64_t offset);

#endif
