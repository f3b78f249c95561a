/* The 2D grid: between a PE's number, its row and column, and its core's slot. */
#ifndef SIM_SEGMENT_GRID_H
#define SIM_SEGMENT_GRID_H

#include "sim/segment/segment.h"

/* The default shape: ceil(sqrt(pes)) columns, and as many rows as that needs. */
static inline struct sim_workgroup sim_grid_for(uint32_t pes)
{
    uint32_t cols = 1;
    while (cols * cols < pes)
        cols++;
    return (struct sim_workgroup){.rows = (pes + cols - 1) / cols, .cols = cols, .pes = pes};
}

static inline uint32_t sim_slot_at(const struct sim_header *header, uint32_t row, uint32_t col)
{
    return (row << header->col_bits) + col;
}

static inline uint32_t sim_slot_row(const struct sim_header *header, uint32_t slot)
{
    return slot >> header->col_bits;
}

static inline uint32_t sim_slot_col(const struct sim_header *header, uint32_t slot)
{
    return slot & ((UINT32_C(1) << header->col_bits) - 1);
}

static inline uint32_t sim_slot_of_pe(const struct sim_header *header,
                                      const struct sim_workgroup *group, uint32_t pe)
{
    return group->first_slot + sim_slot_at(header, pe / group->cols, pe % group->cols);
}

static inline uint32_t sim_pe_of_slot(const struct sim_header *header,
                                      const struct sim_workgroup *group, uint32_t slot)
{
    const uint32_t within = slot - group->first_slot;
    return sim_slot_row(header, within) * group->cols + sim_slot_col(header, within);
}

/* sim_slot_of_pe without its division, counted from the workgroup's first slot. */
struct sim_grid {
    uint32_t reciprocal; /* of the columns, scaled by 2^24: exact for 4096 PEs */
    uint32_t row_gap;    /* the unused slots after each row */
};

static inline struct sim_grid sim_grid_make(uint32_t cols, uint32_t col_bits)
{
    return (struct sim_grid){.reciprocal = ((UINT32_C(1) << 24) + cols - 1) / cols,
                             .row_gap = (UINT32_C(1) << col_bits) - cols};
}

/* By pointer, so that the usual case loads only the gap. */
static inline uint32_t sim_grid_slot(const struct sim_grid *grid, uint32_t pe)
{
    if (__builtin_expect(grid->row_gap == 0, 1))
        return pe;
    return pe + (uint32_t)(((uint64_t)pe * grid->reciprocal) >> 24) * grid->row_gap;
}

#endif
