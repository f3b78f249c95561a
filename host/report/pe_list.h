/* A set of PEs, and its short spelling. */
#ifndef REPORT_PE_LIST_H
#define REPORT_PE_LIST_H

#include <stdio.h>

#include "sim/segment.h"

struct report_pes {
    uint64_t bits[SIM_MAX_PES / 64];
};

static inline void report_pes_add(struct report_pes *pes, uint32_t pe)
{
    if (pe < SIM_MAX_PES)
        pes->bits[pe / 64] |= UINT64_C(1) << pe % 64;
}

static inline bool report_pes_has(const struct report_pes *pes, uint32_t pe)
{
    return pe < SIM_MAX_PES && (pes->bits[pe / 64] >> pe % 64 & 1);
}

void report_pes_merge(struct report_pes *into, const struct report_pes *from);
uint32_t report_pes_count(const struct report_pes *pes);

/* Prints "PE 3", "PEs 0,2-15" or "PEs 0,2,...,62". A ragged list ends in "and 90 more". */
void report_pes_print(FILE *out, const struct report_pes *pes);

#endif
