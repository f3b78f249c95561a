/* A core's two DMA engines. Only under --seed does a transfer take time. */
#ifndef SIM_CHIP_DMA_H
#define SIM_CHIP_DMA_H

#include "sim/segment/registers.h"

/* The descriptor that a chain or a channel's CONFIG means by these low 16 bits of an address. */
uintptr_t sim_dma_descriptor_at(uint32_t low_bits);

/* Does what this core's DMA registers ask for. Interrupts must be held. */
void sim_dma_advance(void);

/* Carries out the reads that were waiting for their interrupts to be due. */
void sim_dma_catch_up(void);

/* Under --seed: the cycle at which a transfer next ends, or 0. */
uint64_t sim_dma_deadline(void);

/* Whether the registers ask for something that sim_dma_advance has yet to see. */
bool sim_dma_was_commanded(void);

/* False unless this write is to an AUTODMA register of a channel that waits as a slave. */
bool sim_dma_feed(const struct sim_register_view *view, uint32_t offset, uint32_t value);

#endif
