/* A core's two DMA channels. */
#ifndef EPIMESH_E_DMA_H
#define EPIMESH_E_DMA_H

#include "e_common.h"
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    E_DMA_ENABLE = 1 << 0,
    E_DMA_MASTER = 1 << 1,
    E_DMA_CHAIN = 1 << 2,
    E_DMA_STARTUP = 1 << 3,
    E_DMA_IRQEN = 1 << 4,
    E_DMA_BYTE = 0 << 5,
    E_DMA_HWORD = 1 << 5,
    E_DMA_WORD = 2 << 5,
    E_DMA_DWORD = 3 << 5,
    E_DMA_MSGMODE = 1 << 10,
    E_DMA_SHIFT_SRC_IN = 1 << 12,
    E_DMA_SHIFT_DST_IN = 1 << 13,
    E_DMA_SHIFT_SRC_OUT = 1 << 14,
    E_DMA_SHIFT_DST_OUT = 1 << 15
} e_dma_config_t;

typedef enum {
    E_DMA_0,
    E_DMA_1
} e_dma_id_t;

/* Each of the first four words is two halves, given here as high, low. */
typedef struct {
    unsigned config;       /* the next descriptor's address, e_dma_config_t */
    unsigned inner_stride; /* the destination's, the source's */
    unsigned count;        /* rows, items in a row */
    unsigned outer_stride; /* from a row's last item to the next row's first */
    void *src_addr;
    void *dst_addr;
} ALIGN(8) e_dma_desc_t;

void e_dma_set_desc(e_dma_id_t chan, unsigned config, e_dma_desc_t *next_desc, unsigned strd_i_src,
                    unsigned strd_i_dst, unsigned count_i, unsigned count_o, unsigned strd_o_src,
                    unsigned strd_o_dst, void *addr_src, void *addr_dst, e_dma_desc_t *desc);
int e_dma_start(e_dma_desc_t *descriptor, e_dma_id_t chan);
int e_dma_busy(e_dma_id_t chan);
void e_dma_wait(e_dma_id_t chan);

/* Uses channel 1, and waits. */
int e_dma_copy(void *dst, void *src, size_t n);

#ifdef __cplusplus
}
#endif

#endif
