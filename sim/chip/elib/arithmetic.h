/* What e-lib works out in the same way on the exact map and on the chip. Freestanding. */
#ifndef SIM_CHIP_ELIB_ARITHMETIC_H
#define SIM_CHIP_ELIB_ARITHMETIC_H

#include <stdint.h>

#include "sim/chip/elib/include/e_coreid.h"

enum {
    ELIB_COL_BITS = 6,
    ELIB_COORDINATE_MASK = (1 << ELIB_COL_BITS) - 1,
};

struct elib_place {
    unsigned row, col;
};

/* A word of a DMA descriptor. */
static inline uint32_t elib_halves(uint32_t high, uint32_t low)
{
    return high << 16 | (uint16_t)low;
}

static inline e_coreid_t elib_id_at(e_coreid_t first, unsigned row, unsigned col)
{
    return first + ((row & ELIB_COORDINATE_MASK) << ELIB_COL_BITS | (col & ELIB_COORDINATE_MASK));
}

static inline struct elib_place elib_place_of(e_coreid_t first, e_coreid_t id)
{
    return (struct elib_place){(id - first) >> ELIB_COL_BITS & ELIB_COORDINATE_MASK,
                               (id - first) & ELIB_COORDINATE_MASK};
}

/* Moves one place round a ring, and says whether that wrapped. Division is dear on the chip. */
static inline bool elib_step(unsigned *place, unsigned count, e_coreid_wrap_t dir)
{
    const bool forward = dir == E_NEXT_CORE;
    const bool wraps = *place == (forward ? count - 1 : 0);
    if (wraps)
        *place = forward ? 0 : count - 1;
    else
        *place = forward ? *place + 1 : *place - 1;
    return wraps;
}

static inline struct elib_place elib_neighbor(struct elib_place own, unsigned rows, unsigned cols,
                                              e_coreid_wrap_t dir, e_coreid_wrap_t wrap)
{
    if (wrap == E_COL_WRAP || (elib_step(&own.col, cols, dir) && wrap == E_GROUP_WRAP))
        elib_step(&own.row, rows, dir);
    return own;
}

#endif
