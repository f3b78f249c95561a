/* Core ids and addresses. The loader fills in e_group_config, which core.ld places. */
#include "libshmem/port/epiphany/chip.h"
#include "sim/chip/elib/arithmetic.h"

e_coreid_t e_get_coreid(void)
{
    e_coreid_t id;
    __asm__("movfs %0, coreid" : "=r"(id));
    return id;
}

e_coreid_t e_coreid_from_coords(unsigned row, unsigned col)
{
    return elib_id_at(e_group_config.group_id, row, col);
}

void e_coords_from_coreid(e_coreid_t coreid, unsigned *row, unsigned *col)
{
    const struct elib_place place = elib_place_of(e_group_config.group_id, coreid);
    *row = place.row;
    *col = place.col;
}

void *e_get_global_address(unsigned row, unsigned col, const void *ptr)
{
    const uintptr_t address = (uintptr_t)ptr;
    if (address >> CHIP_OFFSET_BITS)
        return (void *)address;
    const e_coreid_t id = row == (unsigned)E_SELF || col == (unsigned)E_SELF
                              ? e_get_coreid()
                              : e_group_config.group_id + (row << ELIB_COL_BITS) + col;
    return (void *)(id << CHIP_OFFSET_BITS | address);
}

e_bool_t e_is_on_core(const void *ptr)
{
    const e_coreid_t id = (uintptr_t)ptr >> CHIP_OFFSET_BITS;
    return id == 0 || id == e_get_coreid();
}

void e_neighbor_id(e_coreid_wrap_t dir, e_coreid_wrap_t wrap, unsigned *row, unsigned *col)
{
    const e_group_config_t *const group = &e_group_config;
    const struct elib_place own = {group->core_row, group->core_col};
    const struct elib_place next =
        elib_neighbor(own, group->group_rows, group->group_cols, dir, wrap);
    *row = next.row;
    *col = next.col;
}
