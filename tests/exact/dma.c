/* Both DMA channels: strides, chains, interrupts, messages and slave mode. */
#include <signal.h>

#include "tests/exact/core.h"
#include "tests/random.h"

enum {
    GO = E_DMA_ENABLE | E_DMA_MASTER,
    BYTES = 2048
};

static uint8_t source[BYTES] ALIGN(8), landing[BYTES] ALIGN(8);
static volatile int interrupts;

static void __attribute__((interrupt)) count(void)
{
    interrupts++;
}

static void *next(const void *address)
{
    return on_core(my_number() + 1, address);
}

static void prepare(void)
{
    for (size_t i = 0; i < BYTES; i++)
        source[i] = (uint8_t)(i * 7 + i / 256 + 1);
    memset(landing, 0, BYTES);
    meet();
}

static void copies(void)
{
    prepare();
    EXPECT_EQ(e_dma_copy(next(landing + 1), source + 3, 101), E_OK);
    meet();
    EXPECT(memcmp(landing + 1, source + 3, 101) == 0 && landing[0] == 0 && landing[102] == 0);
    e_dma_copy(landing + 512, next(source), 512);
    EXPECT(memcmp(landing + 512, source, 512) == 0);
    EXPECT_EQ(e_dma_busy(E_DMA_1), 0);
    EXPECT_EQ(e_dma_start(NULL, (e_dma_id_t)2), E_ERR);
}

/* Random shapes, forwards and backwards, against rows and columns worked out by multiplying. */
static void strides(void)
{
    struct random state = {my_number()};
    prepare();
    for (unsigned trial = 0; trial < 200; trial++) {
        const int bits = (int)random_below(&state, 4), size = 1 << bits;
        const int items = 1 + (int)random_below(&state, 5), rows = 1 + (int)random_below(&state, 4);
        const int from_step = size * ((int)random_below(&state, 5) - 2);
        const int to_step = size * (1 + (int)random_below(&state, 2));
        const int from_row = -128, to_row = 256;
        uint8_t expected[BYTES] = {0};
        for (int item = 0; item < rows * items; item++)
            memcpy(expected + item / items * to_row + item % items * to_step,
                   source + 1024 + item / items * from_row + item % items * from_step,
                   (size_t)size);
        e_dma_desc_t descriptor;
        memset(next(landing), 0, BYTES);
        e_dma_set_desc(trial % 2, GO | bits << 5, NULL, from_step & 0xffff, to_step, items, rows,
                       (from_row - (items - 1) * from_step) & 0xffff,
                       to_row - (items - 1) * to_step, source + 1024, next(landing), &descriptor);
        e_dma_start(&descriptor, trial % 2);
        e_dma_wait(trial % 2);
        EXPECT(memcmp(next(landing), expected, BYTES) == 0);
    }
}

static void chains(void)
{
    static e_dma_desc_t global;
    e_dma_desc_t on_stack;
    e_dma_desc_t *const links[] = {&on_stack, &global, (e_dma_desc_t *)0x7000, NULL};
    prepare();
    for (size_t i = 0; links[i]; i++)
        e_dma_set_desc(E_DMA_0, GO | E_DMA_WORD | (links[i + 1] ? E_DMA_CHAIN : 0), links[i + 1], 4,
                       4, 16, 1, 0, 0, source + 64 * i, landing + 64 * i, links[i]);
    e_dma_start(links[0], E_DMA_0);
    e_dma_wait(E_DMA_0);
    EXPECT(memcmp(landing, source, 192) == 0 && landing[192] == 0);

    e_dma_set_desc(E_DMA_0, GO | E_DMA_CHAIN, &global, 1, 1, 1, 1, 0, 0, source, landing, &global);
    e_dma_start(&global, E_DMA_0);
    EXPECT(e_dma_busy(E_DMA_0));
    e_reg_write(E_REG_DMA0CONFIG, 0);
    EXPECT(!e_dma_busy(E_DMA_0));
}

static void completion(void)
{
    e_dma_desc_t descriptor;
    interrupts = 0;
    e_irq_attach(E_DMA1_INT, count);
    e_irq_mask(E_DMA1_INT, E_FALSE);
    for (int round = 1; round <= 500; round++) {
        e_dma_set_desc(E_DMA_1, GO | E_DMA_IRQEN, NULL, 1, 1, 8, 1, 0, 0, source, landing,
                       &descriptor);
        e_dma_start(&descriptor, E_DMA_1);
        __asm__ volatile("idle");
        EXPECT_EQ(interrupts, round);
    }
}

static void messages(void)
{
    e_dma_desc_t descriptor;
    interrupts = 0;
    e_irq_attach(E_MESSAGE_INT, count);
    e_irq_mask(E_MESSAGE_INT, E_FALSE);
    prepare();
    e_dma_set_desc(E_DMA_0, GO | E_DMA_DWORD | E_DMA_MSGMODE, NULL, 8, 8, BYTES / 8, 1, 0, 0,
                   source, next(landing), &descriptor);
    e_dma_start(&descriptor, E_DMA_0);
    while (!interrupts)
        continue;
    EXPECT(memcmp(landing, source, BYTES) == 0);
}

static void slave(void)
{
    e_dma_desc_t descriptor;
    prepare();
    e_dma_set_desc(E_DMA_1, E_DMA_ENABLE | E_DMA_WORD, NULL, 0, 4, 3, 1, 0, 0, NULL, landing,
                   &descriptor);
    e_dma_start(&descriptor, E_DMA_1);
    EXPECT(e_dma_busy(E_DMA_1));
    meet();
    volatile unsigned *const port = next((void *)E_REG_DMA1AUTODMA0);
    for (int i = 0; i < 3; i++)
        *port += 5;
    e_dma_wait(E_DMA_1);
    EXPECT(memcmp(landing, (unsigned[]){5, 10, 15, 0}, 16) == 0);
}

/* The interrupt's signal is blocked, so that no tick can come between the start and the look. */
static void read_ahead(void)
{
    e_dma_desc_t descriptor;
    sigset_t ticks, before;
    prepare();
    sigemptyset(&ticks);
    sigaddset(&ticks, SIGURG);
    e_dma_set_desc(E_DMA_0, GO | E_DMA_IRQEN, NULL, 1, 1, BYTES, 1, 0, 0, next(source), landing,
                   &descriptor);
    sigprocmask(SIG_BLOCK, &ticks, &before);
    e_dma_start(&descriptor, E_DMA_0);
    EXPECT_EQ(*(volatile uint8_t *)landing, 0);
    sigprocmask(SIG_SETMASK, &before, NULL);
    while (*(volatile uint8_t *)landing == 0)
        continue;
    e_dma_wait(E_DMA_0);
    EXPECT(memcmp(landing, source, BYTES) == 0);
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        CASE(copies),   CASE(strides), CASE(chains),     CASE(completion),
        CASE(messages), CASE(slave),   CASE(read_ahead), {0}};
    return run_cases(cases, argc > 1 ? argv[1] : NULL);
}
