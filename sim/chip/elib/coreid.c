#include "sim/chip/elib/elib.h"

/* After elib.h, which exports e-lib's names. */
#include "sim/chip/elib/arithmetic.h"

static e_coreid_t own_id(void)
{
    return SIM_CHIP_FIRST_ID + sim_self.slot;
}

static bool means_self(unsigned row, unsigned col)
{
    return row == (unsigned)E_SELF || col == (unsigned)E_SELF;
}

static uintptr_t global_address(unsigned row, unsigned col, uintptr_t address)
{
    const e_coreid_t id = means_self(row, col)
                              ? own_id()
                              : sim_exact.group.first_id + (row << SIM_CHIP_COL_BITS) + col;
    return sim_exact_is_local(address) ? id << SIM_CHIP_WINDOW_BITS | address : address;
}

uintptr_t elib_address_on(unsigned row, unsigned col, const volatile void *address)
{
    const struct sim_header *const header = sim_self.segment.header;
    const struct sim_group_config *const group = &sim_exact.group;
    if (sim_exact_is_local((uintptr_t)address) && !means_self(row, col) &&
        (group->first_row - SIM_CHIP_FIRST_ROW + row >= header->rows ||
         group->first_col - SIM_CHIP_FIRST_COL + col >= header->cols))
        sim_refuse(SIM_FINDING_PE_RANGE,
                   "row %d, col %d is not in the mesh: the workgroup is %ux%u, and rows and "
                   "columns count from its first core",
                   (int)row, (int)col, group->rows, group->cols);
    return global_address(row, col, (uintptr_t)address);
}

e_coreid_t e_get_coreid(void)
{
    return own_id();
}

/* Programs work out the addresses of neighbours that they then never use, so any core will do. */
void *e_get_global_address(unsigned row, unsigned col, const void *ptr)
{
    return (void *)global_address(row, col, (uintptr_t)ptr);
}

e_coreid_t e_coreid_from_coords(unsigned row, unsigned col)
{
    return elib_id_at(sim_exact.group.first_id, row, col);
}

void e_coords_from_coreid(e_coreid_t coreid, unsigned *row, unsigned *col)
{
    const struct elib_place place = elib_place_of(sim_exact.group.first_id, coreid);
    *row = place.row;
    *col = place.col;
}

e_bool_t e_is_on_core(const void *ptr)
{
    uint32_t slot;
    if (sim_exact_slot_of((uintptr_t)ptr, &slot))
        return slot == sim_self.slot;
    /* Code, constants and what malloc gives are this process's alone. */
    char reason[SIM_ERROR_BYTES];
    return !sim_exact_is_dram((uintptr_t)ptr) && !sim_exact_explain((uintptr_t)ptr, 1, reason);
}

static unsigned beside(unsigned place, unsigned count, e_coreid_wrap_t dir)
{
    return (place + (dir == E_NEXT_CORE ? 1 : count - 1)) % count;
}

void e_neighbor_id(e_coreid_wrap_t dir, e_coreid_wrap_t wrap, unsigned *row, unsigned *col)
{
    ELIB_ENTER();
    const struct sim_group_config *const group = &sim_exact.group;
    if (dir > E_NEXT_CORE || wrap > E_COL_WRAP)
        sim_misuse("dir is %u and wrap is %u: give E_NEXT_CORE or E_PREV_CORE, then "
                   "E_GROUP_WRAP, E_ROW_WRAP or E_COL_WRAP",
                   dir, wrap);
    const unsigned pe = beside((unsigned)sim_self.pe, (unsigned)sim_self.pes, dir);
    if (wrap == E_GROUP_WRAP) {
        *row = pe / group->cols;
        *col = pe % group->cols;
    } else {
        *row = wrap == E_COL_WRAP ? beside(group->row, group->rows, dir) : group->row;
        *col = wrap == E_ROW_WRAP ? beside(group->col, group->cols, dir) : group->col;
    }
}
