/* e_init and the description of the board. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/sdk/hal/order.h"

enum {
    HAL_VERSION = 0x050d0705, /* what eSDK 2016.11 reports */
    REGISTER_BYTES = 0x1000,
};

static e_chip_t chip;
static e_memseg_t dram;

static const char *const platform_names[] = {
    [E_GENERIC] = "GENERIC",
    [E_EMEK301] = "EMEK301",
    [E_EMEK401] = "EMEK401",
    [E_ZEDBOARD1601] = "ZEDBOARD1601",
    [E_ZEDBOARD6401] = "ZEDBOARD6401",
    [E_PARALLELLA1601] = "PARALLELLA1601",
    [E_PARALLELLA6401] = "PARALLELLA6401",
    [E_PARALLELLASIM] = "PARALLELLASIM",
};

/* Each link's registers are in the third core of its edge. */
static e_off_t link_registers(uint32_t row, uint32_t col)
{
    return (e_off_t)((row << SIM_CHIP_COL_BITS | col) << SIM_CHIP_WINDOW_BITS | SIM_REGISTERS_AT);
}

static void describe_chip(enum sim_chip model)
{
    const bool large = model == SIM_CHIP_E64;
    const uint32_t side = sim_chip_side(model);
    chip = (e_chip_t){.objtype = E_EPI_CHIP,
                      .type = large ? E_E64G401 : E_E16G301,
                      .arch = large ? 4 : 3,
                      .base_coreid = SIM_CHIP_FIRST_ID,
                      .row = SIM_CHIP_FIRST_ROW,
                      .col = SIM_CHIP_FIRST_COL,
                      .rows = side,
                      .cols = side,
                      .num_cores = side * side,
                      .sram_size = SIM_SRAM_BYTES,
                      .regs_base = SIM_REGISTERS_AT,
                      .regs_size = REGISTER_BYTES,
                      .ioregs_n = link_registers(0, 2),
                      .ioregs_e = link_registers(2, side - 1),
                      .ioregs_s = link_registers(side - 1, 2),
                      .ioregs_w = link_registers(2, 0)};
    snprintf(chip.version, sizeof chip.version, "%s", large ? "E64G401" : "E16G301");
}

/* A standing board has the chip that it has, whatever the description says. */
static void describe_platform(const struct hal_description *description)
{
    const enum sim_chip model = sim_chip_of_mesh(hal_board.segment.header);
    describe_chip(model);
    dram = (e_memseg_t){.objtype = E_EXT_MEM,
                        .phy_base = (e_off_t)description->host_dram_address,
                        .ephy_base = (e_off_t)SIM_DRAM_ADDRESS,
                        .size = description->dram_bytes,
                        .type = E_RDWR};
    e_platform = (e_platform_t){.objtype = E_EPI_PLATFORM,
                                .hal_ver = HAL_VERSION,
                                .initialized = E_TRUE,
                                .num_chips = 1,
                                .chip = &chip,
                                .row = chip.row,
                                .col = chip.col,
                                .rows = chip.rows,
                                .cols = chip.cols,
                                .num_emems = 1,
                                .emem = &dram};
    const char *usual = platform_names[model == SIM_CHIP_E64 ? E_PARALLELLA6401 : E_PARALLELLA1601];
    snprintf(e_platform.version, sizeof e_platform.version, "%s",
             *description->version && description->chip == model ? description->version : usual);
    for (size_t type = 0; type < sizeof platform_names / sizeof *platform_names; type++)
        if (strcmp(e_platform.version, platform_names[type]) == 0)
            e_platform.type = (e_platformtype_t)type;
}

int e_init(const char *hdf)
{
    const char *named = getenv("EPIPHANY_HDF");
    if (!hdf && named && *named)
        hdf = named;
    struct hal_description description;
    char error[SIM_ERROR_BYTES];
    if (!hal_describe(hdf, &description, error) || !hal_link_open(description.chip, error))
        return hal_fail(__func__, "%s", error);
    describe_platform(&description);
    hal_trace(H_D1, __func__, "%s, with %ux%u cores", e_platform.version, chip.rows, chip.cols);
    return E_OK;
}

int e_get_platform_info(e_platform_t *platform)
{
    if (!hal_is_initialized(__func__))
        return E_ERR;
    if (!platform)
        return hal_fail(__func__, "the platform is null");
    *platform = e_platform;
    platform->chip = NULL; /* as in the eSDK */
    platform->emem = NULL;
    return E_OK;
}

int e_finalize(void)
{
    if (!hal_is_initialized(__func__))
        return E_ERR;
    hal_order_finish();
    e_platform.initialized = E_FALSE;
    return hal_tell(__func__, "flush");
}

e_bool_t e_is_addr_on_chip(void *addr)
{
    const e_epiphany_t all = {
        .row = chip.row, .col = chip.col, .rows = chip.rows, .cols = chip.cols};
    return e_is_addr_on_group((e_epiphany_t *)&all, addr);
}

e_bool_t e_is_addr_in_emem(uintptr_t addr)
{
    return addr - SIM_DRAM_ADDRESS < dram.size ? E_TRUE : E_FALSE;
}

bool ee_native_target_p(void)
{
    return true;
}

bool ee_esim_target_p(void)
{
    return false;
}

bool ee_pal_target_p(void)
{
    return false;
}
