/* A set of PEs, and its short spelling. */
#ifndef SIM_UTIL_PE_LIST_H
#define SIM_UTIL_PE_LIST_H

#include <stdbool.h>

#include "sim/abi/event.h"
#include "sim/abi/limits.h"
#include "sim/util/string.h"

struct sim_pes {
    uint64_t bits[SIM_MAX_PES / 64];
};

static inline void sim_pes_add(struct sim_pes *pes, uint32_t pe)
{
    if (pe < SIM_MAX_PES)
        pes->bits[pe / 64] |= UINT64_C(1) << pe % 64;
}

static inline bool sim_pes_has(const struct sim_pes *pes, uint32_t pe)
{
    return pe < SIM_MAX_PES && (pes->bits[pe / 64] >> pe % 64 & 1);
}

uint32_t sim_pes_count(const struct sim_pes *pes);

/* "PE 3", "PEs 0,2-15" or "PEs 0,2,...,62". A ragged list ends in "and 90 more". */
struct sim_string sim_pes_format(const struct sim_pes *pes);

/* The same for a set's members. */
struct sim_string sim_set_format(const struct sim_set *set);

#endif
