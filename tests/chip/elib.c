/* Uses each family of e-lib, on any workgroup. Exits with the line of the first wrong result. */
#include <e_lib.h>
#include <e_trace.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_CORES = 64,
    ROUNDS = 20,
    WORDS = 64
};

#define REQUIRE(condition) ((condition) ? (void)0 : exit(__LINE__))

/* In banks, so that each core has its own under legacy.ldf too. */
static volatile e_barrier_t arrived[MOST_CORES] SECTION(".data_bank2");
static volatile e_barrier_t *targets[MOST_CORES] SECTION(".data_bank2");
static e_mutex_t mutex SECTION(".data_bank2");
static volatile unsigned counter SECTION(".data_bank2");
static unsigned sent[WORDS] SECTION(".data_bank2");
static unsigned received[WORDS] SECTION(".data_bank3");

static void count_together(unsigned cores)
{
    volatile unsigned *const shared = e_get_global_address(0, 0, (const void *)&counter);
    for (int round = 0; round < ROUNDS; round++) {
        e_mutex_lock(0, 0, &mutex);
        const unsigned next = *shared + 1;
        *shared = next;
        while (*shared != next)
            continue;
        e_mutex_unlock(0, 0, &mutex);
    }
    e_barrier(arrived, targets);
    REQUIRE(*shared == ROUNDS * cores);
}

static void pass_round_the_ring(void)
{
    unsigned row, col, copy[WORDS];
    for (unsigned i = 0; i < WORDS; i++)
        sent[i] = e_get_coreid() + i;
    e_barrier(arrived, targets);
    e_neighbor_id(E_NEXT_CORE, E_GROUP_WRAP, &row, &col);
    e_dma_copy(received, e_get_global_address(row, col, sent), sizeof sent);
    for (unsigned i = 0; i < WORDS; i++)
        REQUIRE(received[i] == e_coreid_from_coords(row, col) + i);
    e_read(&e_group_config, copy, row, col, sent, sizeof copy);
    REQUIRE(memcmp(copy, received, sizeof copy) == 0);
}

static void reverse_by_dma(void)
{
    e_dma_desc_t descriptor;
    e_dma_set_desc(E_DMA_0, E_DMA_ENABLE | E_DMA_MASTER | E_DMA_WORD, NULL, 4, -4U, WORDS, 1, 0, 0,
                   sent, &received[WORDS - 1], &descriptor);
    e_dma_start(&descriptor, E_DMA_0);
    e_dma_wait(E_DMA_0);
    REQUIRE(received[0] == sent[WORDS - 1]);
}

static volatile bool interrupted SECTION(".data_bank2");

/* In SRAM under every layout: a vector's branch cannot reach DRAM. */
__attribute__((interrupt)) SECTION(".text_bank1") static void on_interrupt(void)
{
    interrupted = true;
}

static void interrupt_self(void)
{
    e_irq_attach(E_TIMER0_INT, on_interrupt);
    e_irq_mask(E_TIMER0_INT, E_FALSE);
    e_irq_global_mask(E_FALSE);
    e_irq_set(E_SELF, E_SELF, E_TIMER0_INT);
    while (!interrupted)
        continue;
}

int main(void)
{
    unsigned row, col;
    e_coords_from_coreid(e_get_coreid(), &row, &col);
    REQUIRE(row == e_group_config.core_row && col == e_group_config.core_col);
    REQUIRE(e_reg_read(E_REG_COREID) == e_get_coreid());
    REQUIRE(e_ctimer_set(E_CTIMER_0, 1000) == e_ctimer_get(E_CTIMER_0));
    REQUIRE(floorf((float)row + 0.5F) == (float)row);
    REQUIRE(trace_init() == E_ERR && trace_start_wait_all() == E_OK && trace_stop() == E_OK);
    interrupt_self();
    e_barrier_init(arrived, targets);
    e_barrier(arrived, targets);
    count_together(e_group_config.group_rows * e_group_config.group_cols);
    pass_round_the_ring();
    reverse_by_dma();
    e_barrier(arrived, targets);
    return 0;
}
