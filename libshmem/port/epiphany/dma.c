/*
 * Nonblocking transfers, on DMA channel 0. The library starts one only when the channel is idle,
 * and e-lib's e_dma_start waits until it is, so neither disturbs the other. e_dma_copy uses
 * channel 1.
 */
#include "libshmem/port/epiphany/chip.h"

enum {
    LEAST_DMA_BYTES = 64, /* a shorter copy is over before a descriptor is written */

    DMA_ENABLE = 1 << 0,
    DMA_MASTER = 1 << 1,
    DMA_STARTUP = 1 << 3, /* load the descriptor whose address is in the upper half */
    DMA_WIDTH_SHIFT = 5,
    DMA_MESSAGE = 1 << 10, /* a read stays busy until its last reply has come */
    UPPER_HALF = 16,
};

/* A stride has the source's in its lower half. `counts` has the inner one there. */
static _Alignas(8) struct {
    uint32_t config, inner_strides, counts, outer_strides;
    const void *source;
    void *dest;
} descriptor;

void chip_copy_nonblocking(void *to, const void *from, size_t bytes)
{
    const bool reads = (uintptr_t)to >> CHIP_OFFSET_BITS == 0;
    const bool writes = (uintptr_t)from >> CHIP_OFFSET_BITS == 0;
    if (reads == writes || bytes < LEAST_DMA_BYTES || chip_dma_status() & CHIP_DMA_STATE) {
        chip_copy_bytes(to, from, bytes);
        return;
    }
    const uintptr_t low_bits = (uintptr_t)to | (uintptr_t)from | bytes;
    const unsigned width = low_bits % 8 == 0 ? 3 : low_bits % 4 == 0 ? 2 : low_bits % 2 == 0;
    descriptor.config =
        DMA_ENABLE | DMA_MASTER | width << DMA_WIDTH_SHIFT | (reads ? DMA_MESSAGE : 0);
    descriptor.inner_strides = (1U << UPPER_HALF | 1) << width;
    descriptor.counts = 1U << UPPER_HALF | bytes >> width; /* one end is in 32 KB, so it fits */
    descriptor.source = from;
    descriptor.dest = to;
    chip_dma_awaited = CHIP_DMA_STATE;
    __asm__ volatile("movts dma0config, %0"
                     :
                     : "r"((uintptr_t)&descriptor << UPPER_HALF | DMA_STARTUP)
                     : "memory");
}
