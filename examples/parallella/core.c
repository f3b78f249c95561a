/* Counts the bytes of its share of a text in DRAM. */
#include <e-lib.h>

#include "histogram.h"

enum {
    CHUNK = 1024
};

int main(void)
{
    static unsigned char chunk[CHUNK] ALIGN(8);
    volatile struct work *work = e_get_global_address(
        e_group_config.core_row, e_group_config.core_col, (void *)WORK_ADDRESS);
    unsigned char *share =
        (unsigned char *)(uintptr_t)e_emem_config.base + TEXT_OFFSET + work->first;
    for (uint32_t at = 0; at < work->length; at += CHUNK) {
        const uint32_t bytes = work->length - at < CHUNK ? work->length - at : CHUNK;
        e_dma_copy(chunk, share + at, bytes); /* on the chip, far quicker than loads from DRAM */
        for (uint32_t i = 0; i < bytes; i++)
            work->counts[chunk[i]]++;
    }
    work->done = 1;
    return 0;
}
