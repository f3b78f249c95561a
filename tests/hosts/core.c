/* The core program of the hosts' tests. It does what its order says. */
#include <e-lib.h>
#include <shmem.h>
#include <stdio.h>

#include "tests/hosts/order.h"

#ifndef FLAVOUR
#define FLAVOUR 1
#endif

static volatile struct order *order;
uint32_t runs = 100;
static int summand, sum, cells[4];

static void count_interrupt(int number)
{
    (void)number;
    order->result++;
}

static void double_region(void)
{
    e_memseg_t region;
    uint32_t word = 0;
    order->result = (uint32_t)e_shm_attach(&region, "numbers");
    if (order->result != E_OK)
        return;
    e_read(&region, &word, 0, 0, NULL, sizeof word);
    word *= 2;
    e_write(&region, &word, 0, 0, NULL, sizeof word);
}

static void use_shmem(void)
{
    shmem_init();
    summand = (int)order->argument;
    if (order->task == TASK_SUM)
        shmem_int_sum_reduce(SHMEM_TEAM_WORLD, &sum, &summand, 1);
    if (order->task == TASK_WAIT)
        shmem_uint32_wait_until(&runs, SHMEM_CMP_EQ, 7);
    if (order->task == TASK_MISUSE)
        shmem_int_p(&sum, 1, 99);
    int *const sums = cells + (order->task == TASK_OVERLAP ? 1 : 2);
    if (order->task == TASK_OVERLAP || order->task == TASK_APART)
        shmem_int_sum_reduce(SHMEM_TEAM_WORLD, sums, cells, 2); /* overlap */
    if (order->task == TASK_EXIT_ALL && shmem_my_pe() == 1)
        shmem_global_exit(0);
    order->result = (uint32_t)sum;
    shmem_finalize();
}

static void perform(void)
{
    switch (order->task) {
    case TASK_ANSWER:
    case TASK_IDLE:
        order->result = order->argument + 1;
        break;
    case TASK_DRAM:
        ((uint32_t *)(uintptr_t)(e_emem_config.base + ORDER_DRAM_OFFSET))[order->argument] +=
            e_get_coreid();
        break;
    case TASK_REGION:
        double_region();
        break;
    case TASK_SPIN:
        for (;;)
            order->result++;
    case TASK_TRAP:
        for (;;) {
            order->result++;
            for (volatile int delay = 0; delay < 10000; delay++) /* so that the host is early */
                continue;
            __asm__ __volatile__("trap 4");
        }
    case TASK_SIGNAL:
        e_irq_attach(E_USER_INT, count_interrupt);
        e_irq_mask(E_USER_INT, E_FALSE);
        e_irq_global_mask(E_FALSE);
        break;
    case TASK_PRINT:
        printf("core 0x%x\n", e_get_coreid());
        break;
    case TASK_CRASH:
        *(volatile uint32_t *)(uintptr_t)0x9000 = 1;
        break;
    default:
        use_shmem();
    }
}

int main(void)
{
    const e_group_config_t *group = &e_group_config;
    order = e_get_global_address(group->core_row, group->core_col, (void *)ORDER_AT);
    order->flavour = FLAVOUR;
    order->runs = ++runs;
    order->runs_address = (uint32_t)(uintptr_t)&runs;
    order->id = e_get_coreid();
    order->group_id = group->group_id;
    order->rows = group->group_rows;
    order->cols = group->group_cols;
    order->row = group->core_row;
    order->col = group->core_col;
    perform();
    const int stays = order->task == TASK_IDLE || order->task == TASK_SIGNAL;
    order->done = 1;
    if (stays)
        for (;;)
            __asm__ __volatile__("idle");
    return 3; /* which a board ignores */
}
