/* Mistakes that a program for the chip can make. The last core makes the one that is named. */
#include <shmem.h>
#include <unistd.h>

#include "tests/exact/core.h"

static long long words[4];
static e_dma_desc_t descriptor;

static int recurse(volatile int depth)
{
    return depth < 0 ? 0 : recurse(depth + 1) + depth;
}

static void dma(unsigned config, void *from)
{
    e_dma_set_desc(E_DMA_0, E_DMA_ENABLE | E_DMA_MASTER | config, NULL, 8, 8, 2, 1, 0, 0, from,
                   words, &descriptor);
    e_dma_start(&descriptor, E_DMA_0);
}

int main(int argc, char **argv)
{
    shmem_init();
    e_barrier_init(barriers, barrier_targets);
    char *const block = shmem_malloc(16);
    const char *const name = argc > 1 && my_number() == core_count() - 1 ? argv[1] : "";
    if (strcmp(name, "store") == 0)
        *(volatile int *)strtoul(argv[2], NULL, 0) = 1;
    else if (strcmp(name, "put") == 0)
        shmem_longlong_put((long long *)strtoul(argv[2], NULL, 0), words, 4, 0);
    else if (strcmp(name, "block") == 0)
        shmem_putmem(block, words, sizeof words, 0);
    else if (strcmp(name, "write") == 0)
        e_write(&e_group_config, words, strtoul(argv[2], NULL, 0), 0, (void *)0x7ff0, sizeof words);
    else if (strcmp(name, "dram") == 0)
        e_read(&e_emem_config, words, 0, 0, (void *)0x8e000000, 4);
    else if (strcmp(name, "dma") == 0)
        dma(E_DMA_DWORD, (void *)0x2004);
    else if (strcmp(name, "chain") == 0)
        dma(E_DMA_CHAIN, words);
    else if (strcmp(name, "mutex") == 0)
        e_mutex_lock(0, 0, (e_mutex_t *)0x8e000000);
    else if (strcmp(name, "register") == 0)
        e_reg_read(E_REG_PC);
    else if (strcmp(name, "multicast") == 0)
        e_reg_write(0xf0708, 0x400), e_reg_write(E_REG_CONFIG, 3 << 12);
    else if (strcmp(name, "offset") == 0)
        *(volatile int *)0x01000008 = 7, printf("%d\n", *(volatile int *)0x8f000008);
    else if (strcmp(name, "stack") == 0)
        recurse(0);
    else if (strcmp(name, "fork") == 0)
        fork();
    else if (strcmp(name, "idle") == 0)
        __asm__ volatile("idle");
    meet();
    shmem_finalize();
}
