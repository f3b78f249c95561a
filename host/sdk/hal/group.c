/* Workgroups, and the names of their cores. */
#include <stdlib.h>

#include "host/sdk/hal/hal.h"

enum {
    COL_MASK = (1 << SIM_CHIP_COL_BITS) - 1
};

/* Workgroups may overlap. */
static unsigned times_open[SIM_CHIP_MOST_CORES];

static int count_open(const char *caller, host_core_mask mask, int change)
{
    host_core_mask open = 0;
    for (unsigned index = 0; index < SIM_CHIP_MOST_CORES; index++) {
        const unsigned by = (mask >> index & 1) ? (unsigned)change : 0;
        open |= (host_core_mask)(__atomic_add_fetch(&times_open[index], by, __ATOMIC_RELAXED) != 0)
                << index;
    }
    return hal_ask_about(caller, "open", open);
}

static bool fits(unsigned row, unsigned col, unsigned rows, unsigned cols, unsigned all_rows,
                 unsigned all_cols)
{
    return row < all_rows && col < all_cols && rows - 1 < all_rows - row &&
           cols - 1 < all_cols - col;
}

struct sim_workgroup hal_workgroup(const e_epiphany_t *dev)
{
    const uint32_t id = dev->row << SIM_CHIP_COL_BITS | dev->col;
    return (struct sim_workgroup){id - SIM_CHIP_FIRST_ID, dev->rows, dev->cols,
                                  dev->rows * dev->cols};
}

static bool is_open(const char *caller, const e_epiphany_t *dev)
{
    const struct sim_header *header = hal_board.segment.header;
    const bool open = dev && dev->objtype == E_EPI_GROUP && header &&
                      fits(dev->row - SIM_CHIP_FIRST_ROW, dev->col - SIM_CHIP_FIRST_COL, dev->rows,
                           dev->cols, header->rows, header->cols);
    if (!open)
        hal_fail(caller, "the workgroup is not open: call e_open first");
    return open;
}

host_core_mask hal_core_mask(const char *caller, const e_epiphany_t *dev, unsigned row,
                             unsigned col, unsigned rows, unsigned cols)
{
    if (!is_open(caller, dev))
        return 0;
    if (fits(row, col, rows, cols, dev->rows, dev->cols))
        return host_mask_of_rectangle(hal_workgroup(dev).first_slot +
                                          sim_slot_at(hal_board.segment.header, row, col),
                                      rows, cols);
    if (rows == 1 && cols == 1)
        hal_fail(caller, "a %ux%u workgroup has no core at row %u, col %u", dev->rows, dev->cols,
                 row, col);
    else
        hal_fail(caller, "%ux%u cores from row %u, col %u are not in a %ux%u workgroup", rows, cols,
                 row, col, dev->rows, dev->cols);
    return 0;
}

host_core_mask hal_group_mask(const char *caller, const e_epiphany_t *dev)
{
    return is_open(caller, dev) ? hal_core_mask(caller, dev, 0, 0, dev->rows, dev->cols) : 0;
}

static e_core_t describe_core(e_epiphany_t *dev, unsigned row, unsigned col)
{
    const unsigned id = ee_get_id_from_coords(dev, row, col);
    const uint32_t slot = id - SIM_CHIP_FIRST_ID;
    /* Registers are no memory here, so they have no base. */
    return (e_core_t){
        .objtype = E_EPI_CORE,
        .id = id,
        .row = row,
        .col = col,
        .mems = hal_mapping(sim_chip_address(slot, 0), hal_window(slot), SIM_SRAM_BYTES),
        .regs =
            hal_mapping(sim_chip_address(slot, SIM_REGISTERS_AT), NULL, e_platform.chip->regs_size),
    };
}

int e_open(e_epiphany_t *dev, unsigned row, unsigned col, unsigned rows, unsigned cols)
{
    if (!hal_is_initialized(__func__))
        return E_ERR;
    if (!dev)
        return hal_fail(__func__, "the workgroup is null");
    const struct sim_header *header = hal_board.segment.header;
    *dev = (e_epiphany_t){.objtype = E_NULL};
    if (!fits(row, col, rows, cols, header->rows, header->cols))
        return hal_fail(__func__, "%ux%u cores from row %u, col %u are not on a %ux%u chip", rows,
                        cols, row, col, header->rows, header->cols);
    *dev = (e_epiphany_t){.objtype = E_EPI_GROUP,
                          .type = e_platform.chip->type,
                          .num_cores = rows * cols,
                          .row = SIM_CHIP_FIRST_ROW + row,
                          .col = SIM_CHIP_FIRST_COL + col,
                          .rows = rows,
                          .cols = cols,
                          .core = host_allocate(rows, sizeof(e_core_t *)),
                          .memfd = -1};
    dev->base_coreid = ee_get_id_from_coords(dev, 0, 0);
    for (unsigned i = 0; i < rows; i++) {
        dev->core[i] = host_allocate(cols, sizeof(e_core_t));
        for (unsigned j = 0; j < cols; j++)
            dev->core[i][j] = describe_core(dev, i, j);
    }
    hal_trace(H_D1, __func__, "%ux%u cores from 0x%03x", rows, cols, dev->base_coreid);
    return count_open(__func__, hal_group_mask(__func__, dev), 1);
}

int e_close(e_epiphany_t *dev)
{
    const host_core_mask mask = hal_group_mask(__func__, dev);
    if (!mask)
        return E_ERR;
    for (unsigned row = 0; row < dev->rows; row++)
        free(dev->core[row]);
    free(dev->core);
    dev->core = NULL;
    dev->objtype = E_NULL;
    return count_open(__func__, mask, -1);
}

unsigned e_get_num_from_coords(e_epiphany_t *dev, unsigned row, unsigned col)
{
    return row * dev->cols + col;
}

void e_get_coords_from_num(e_epiphany_t *dev, unsigned corenum, unsigned *row, unsigned *col)
{
    *row = corenum / dev->cols;
    *col = corenum % dev->cols;
}

unsigned ee_get_id_from_coords(e_epiphany_t *dev, unsigned row, unsigned col)
{
    return ((dev->row + row) << SIM_CHIP_COL_BITS) + dev->col + col;
}

void ee_get_coords_from_id(e_epiphany_t *dev, unsigned coreid, unsigned *row, unsigned *col)
{
    *row = (coreid >> SIM_CHIP_COL_BITS & COL_MASK) - dev->row;
    *col = (coreid & COL_MASK) - dev->col;
}

unsigned ee_get_id_from_num(e_epiphany_t *dev, unsigned corenum)
{
    return ee_get_id_from_coords(dev, corenum / dev->cols, corenum % dev->cols);
}

unsigned ee_get_num_from_id(e_epiphany_t *dev, unsigned coreid)
{
    unsigned row = 0;
    unsigned col = 0;
    ee_get_coords_from_id(dev, coreid, &row, &col);
    return e_get_num_from_coords(dev, row, col);
}

e_bool_t e_is_addr_on_group(e_epiphany_t *dev, void *addr)
{
    unsigned row = 0;
    unsigned col = 0;
    ee_get_coords_from_id(dev, (uint32_t)(uintptr_t)addr >> SIM_CHIP_WINDOW_BITS, &row, &col);
    return row < dev->rows && col < dev->cols ? E_TRUE : E_FALSE;
}
