/* Buffers in DRAM. All of it is mapped once, so a buffer is only a description. */
#include <unistd.h>

#include "host/sdk/hal/hal.h"

unsigned long ee_rndl_page(unsigned long size)
{
    return size - size % (unsigned long)getpagesize();
}

unsigned long ee_rndu_page(unsigned long size)
{
    return ee_rndl_page(size + (unsigned long)getpagesize() - 1);
}

e_mmap_t hal_mapping(uint32_t address, void *base, size_t bytes)
{
    const unsigned long page = ee_rndl_page(address);
    return (e_mmap_t){.objtype = E_MAPPING,
                      .phy_base = (e_off_t)address,
                      .page_base = (e_off_t)page,
                      .page_offset = (e_off_t)(address - page),
                      .map_size = bytes + (address - page),
                      .mapped_base = base ? (uint8_t *)base - (address - page) : NULL,
                      .base = base};
}

int e_alloc(e_mem_t *mbuf, e_off_t offset, size_t size)
{
    if (!hal_is_initialized(__func__))
        return E_ERR;
    if (!mbuf)
        return hal_fail(__func__, "the buffer is null");
    const e_memseg_t *dram = e_platform.emem;
    const size_t at = (size_t)offset;
    *mbuf = (e_mem_t){.objtype = E_NULL};
    if (at >= dram->size || size == 0 || size > dram->size - at)
        return hal_fail(__func__, "%zu bytes at offset 0x%zx are not within DRAM's 0x%zx", size, at,
                        dram->size);
    const e_mmap_t view =
        hal_mapping((uint32_t)((size_t)dram->phy_base + at), hal_board.dram + at, size);
    *mbuf = (e_mem_t){.objtype = E_EXT_MEM,
                      .phy_base = view.phy_base,
                      .page_base = view.page_base,
                      .page_offset = view.page_offset,
                      .map_size = view.map_size,
                      .ephy_base = (e_off_t)(SIM_DRAM_ADDRESS + at),
                      .emap_size = size,
                      .mapped_base = view.mapped_base,
                      .base = view.base,
                      .memfd = -1};
    hal_trace(H_D1, __func__, "%zu bytes at 0x%lx", size, mbuf->ephy_base);
    return E_OK;
}

/* A named region stays usable, as on the board. */
int e_free(e_mem_t *mbuf)
{
    if (!mbuf)
        return E_ERR;
    if (mbuf->objtype == E_EXT_MEM)
        mbuf->objtype = E_NULL;
    return E_OK;
}
