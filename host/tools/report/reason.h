/* What one wait is for, in words. */
#ifndef HOST_TOOLS_REPORT_REASON_H
#define HOST_TOOLS_REPORT_REASON_H

#include "host/tools/report/report.h"
#include "host/tools/report/symbols.h"

struct report_wait {
    uint32_t pe;
    struct sim_wait_record record;
};

/* Every wait of a job, at about one moment. */
struct report_snapshot {
    const struct report_job *job;
    struct report_symbols *symbols;
    struct report_wait *waits;
    size_t count;
};

/* Prints "for PE 1", "for flag == 1 (it is 0)" and the like, or nothing. */
void report_reason(FILE *out, const struct report_snapshot *snapshot,
                   const struct report_wait *wait);

/* The parts of that: `count` elements of `size` bytes at a record's address, and an integer. */
void report_print_variable(FILE *out, const struct report_snapshot *snapshot,
                           const struct sim_wait_record *record, size_t size, uint64_t count);
void report_print_value(FILE *out, uint64_t value, sim_flags flags);

/* Of the values that a PE's threads wait on. */
uint64_t report_hash_awaited(const struct report_job *job, uint32_t pe);

#endif
