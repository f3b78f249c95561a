/* The two DMA channels. */
#include "libshmem/port/epiphany/chip.h"
#include "sim/chip/elib/arithmetic.h"
#include "sim/chip/elib/include/e_dma.h"

/* Both are in sim/chip/elib/data.c. */
extern unsigned dma_data_size[8];
extern e_dma_desc_t _dma_copy_descriptor_; /* NOLINT(bugprone-reserved-identifier) */

enum {
    WIDTH_SHIFT = 5,
    MOST_ITEMS = 0x8000, /* in one transfer: a count has 16 bits */
};

int e_dma_busy(e_dma_id_t chan)
{
    uint32_t status;
    if (chan == E_DMA_0)
        __asm__ volatile("movfs %0, dma0status" : "=r"(status) : : "memory");
    else if (chan == E_DMA_1)
        __asm__ volatile("movfs %0, dma1status" : "=r"(status) : : "memory");
    else
        return E_ERR;
    return (int)(status & CHIP_DMA_STATE);
}

void e_dma_wait(e_dma_id_t chan)
{
    while (e_dma_busy(chan) > 0)
        continue;
}

void e_dma_set_desc(e_dma_id_t chan, unsigned config, e_dma_desc_t *next_desc, unsigned strd_i_src,
                    unsigned strd_i_dst, unsigned count_i, unsigned count_o, unsigned strd_o_src,
                    unsigned strd_o_dst, void *addr_src, void *addr_dst, e_dma_desc_t *desc)
{
    e_dma_wait(chan);
    *desc = (e_dma_desc_t){.config = elib_halves((uintptr_t)next_desc, config),
                           .inner_stride = elib_halves(strd_i_dst, strd_i_src),
                           .count = elib_halves(count_o, count_i),
                           .outer_stride = elib_halves(strd_o_dst, strd_o_src),
                           .src_addr = addr_src,
                           .dst_addr = addr_dst};
}

int e_dma_start(e_dma_desc_t *descriptor, e_dma_id_t chan)
{
    const uint32_t start = elib_halves((uintptr_t)descriptor, E_DMA_STARTUP);
    e_dma_wait(chan);
    if (chan == E_DMA_0)
        __asm__ volatile("movts dma0config, %0" : : "r"(start) : "memory");
    else if (chan == E_DMA_1)
        __asm__ volatile("movts dma1config, %0" : : "r"(start) : "memory");
    else
        return E_ERR;
    return E_OK;
}

int e_dma_copy(void *dst, void *src, size_t n)
{
    const unsigned size = dma_data_size[((uintptr_t)dst | (uintptr_t)src | n) % 8];
    const unsigned width = size >> WIDTH_SHIFT, stride = 1U << width;
    /* In message mode a read stays busy until its last reply has come. */
    const unsigned message = e_is_on_core(dst) && !e_is_on_core(src) ? E_DMA_MSGMODE : 0;
    for (size_t done = 0; done < n; done += MOST_ITEMS << width) {
        const size_t items = (n - done) >> width;
        e_dma_set_desc(E_DMA_1, E_DMA_ENABLE | E_DMA_MASTER | size | message, NULL, stride, stride,
                       items < MOST_ITEMS ? items : MOST_ITEMS, 1, stride, stride,
                       (char *)src + done, (char *)dst + done, &_dma_copy_descriptor_);
        e_dma_start(&_dma_copy_descriptor_, E_DMA_1);
    }
    e_dma_wait(E_DMA_1);
    return E_OK;
}
