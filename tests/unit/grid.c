/* The translation between PEs and slots, against walking the grid. */
#include "sim/segment/grid.h"
#include "sim/util/size.h"
#include "tests/random.h"
#include "tests/tap.h"

enum {
    MOST_PES = 4096
};

NAMED_CASE(default_shape_is_the_smallest_square)
{
    for (uint32_t pes = 1; pes <= MOST_PES; pes++) {
        const struct sim_workgroup group = sim_grid_for(pes);
        EXPECT_EQ(group.pes, pes);
        EXPECT_LE(pes, group.cols * group.cols);
        EXPECT_LE((group.cols - 1) * (group.cols - 1), pes - 1);
        EXPECT_LE(pes, group.rows * group.cols);
        EXPECT_LE((group.rows - 1) * group.cols, pes - 1);
    }
}

NAMED_CASE(workgroups_translate_both_ways)
{
    static struct sim_header header;
    struct random random = {1};
    for (int trial = 0; trial < 500; trial++) {
        header.col_bits = random_below(&random, 7);
        const uint32_t width = UINT32_C(1) << header.col_bits;
        const uint32_t top = random_below(&random, 32), left = random_below(&random, width);
        const struct sim_workgroup group = {.first_slot = top * width + left,
                                            .rows = 1 + random_below(&random, 32),
                                            .cols = 1 + random_below(&random, width - left)};
        uint32_t pe = 0;
        for (uint32_t row = top; row < top + group.rows; row++) {
            for (uint32_t col = left; col < left + group.cols; col++, pe++) {
                const uint32_t slot = sim_slot_of_pe(&header, &group, pe);
                EXPECT_EQ(slot, row * width + col);
                EXPECT_EQ(sim_slot_row(&header, slot), row);
                EXPECT_EQ(sim_slot_col(&header, slot), col);
                EXPECT_EQ(sim_pe_of_slot(&header, &group, slot), pe);
            }
        }
    }
}

NAMED_CASE(reciprocal_is_exact_for_every_shape)
{
    for (uint32_t cols = 1; cols <= MOST_PES; cols++) {
        const unsigned bits = size_bits_for(cols);
        const struct sim_grid grid = sim_grid_make(cols, bits);
        for (uint32_t pe = 0; pe < MOST_PES; pe++)
            EXPECT_EQ(sim_grid_slot(&grid, pe), (pe / cols << bits) + pe % cols);
    }
}
