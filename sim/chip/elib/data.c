/* Variables that the eSDK's e-lib exports and no header declares. Libraries above it use them. */
#define ELIB_ITSELF
#include "sim/chip/elib/include/e_dma.h"

/* The widest item for a transfer, by the low three bits of its addresses and size, ORed. */
__attribute__((weak)) unsigned dma_data_size[8] = {E_DMA_DWORD, E_DMA_BYTE, E_DMA_HWORD,
                                                   E_DMA_BYTE,  E_DMA_WORD, E_DMA_BYTE,
                                                   E_DMA_HWORD, E_DMA_BYTE};

/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
__attribute__((weak)) e_dma_desc_t _dma_copy_descriptor_;
