/* On a 2x2 workgroup, each core sends to the one beside it in e-lib's ways, and uses DRAM. */
#include "tests/exact/core.h"

static char inbox[256] ALIGN(8), outbox[256] ALIGN(8), fetched[256] ALIGN(8);
static e_dma_desc_t descriptor;
static e_mutex_t mutex;

int main(void)
{
    const unsigned row = e_group_config.core_row, col = e_group_config.core_col ^ 1;
    e_barrier_init(barriers, barrier_targets);
    e_write(&e_group_config, outbox, row, col, inbox, 1);
    e_read(&e_group_config, fetched, row, col, outbox, 2);
    e_dma_copy(e_get_global_address(row, col, inbox), outbox, 64);
    e_dma_set_desc(E_DMA_0, E_DMA_ENABLE | E_DMA_MASTER | E_DMA_WORD, NULL, 8, 4, 4, 2, 8, 4,
                   outbox, e_get_global_address(row, col, inbox), &descriptor);
    e_dma_start(&descriptor, E_DMA_0); /* 2 rows of 4 words */
    e_dma_wait(E_DMA_0);
    e_write(&e_emem_config, outbox, 0, 0, (void *)0x1000, 200);
    e_read(&e_emem_config, fetched, 0, 0, (void *)0x2000, 100);
    e_mutex_lock(0, 0, &mutex);
    e_mutex_unlock(0, 0, &mutex);
    meet();
    *(volatile int *)e_get_global_address(row, col ^ 1, (void *)0x7000) = 1;
    return 0;
}
