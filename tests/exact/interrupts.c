/* Interrupts from timers and other cores, their masks and priorities, and `idle`. */
#include "tests/exact/core.h"

static char order[16];
static volatile size_t steps;
static volatile int ticks, pokes;

static void note(char step)
{
    order[steps++] = step;
}

static void __attribute__((interrupt)) urgent(int unused)
{
    (void)unused;
    note('u');
}

static void __attribute__((interrupt)) middling(void)
{
    note('(');
    EXPECT_EQ(e_reg_read(E_REG_IPEND), 1 << E_MESSAGE_INT);
    e_reg_write(E_REG_ILATST, 1 << E_MEM_FAULT | 1 << E_DMA0_INT);
    note(')');
}

static void __attribute__((interrupt)) lazy(void)
{
    note('l');
}

static void __attribute__((interrupt("timer1"))) tick(void)
{
    ticks++;
}

static void __attribute__((interrupt)) poked(void)
{
    pokes++;
}

static void masks(void)
{
    EXPECT_EQ(e_reg_read(E_REG_IMASK), 0x3fe);
    e_irq_attach(E_DMA0_INT, lazy);
    e_irq_set(E_SELF, E_SELF, E_DMA0_INT);
    EXPECT_EQ(e_reg_read(E_REG_ILAT), 1 << E_DMA0_INT);
    __asm__ volatile("GID; nop");
    e_irq_mask(E_DMA0_INT, E_FALSE);
    EXPECT_EQ(e_reg_read(E_REG_STATUS), 3);
    EXPECT_EQ(steps, 0);
    __asm__ volatile("gie");
    EXPECT_EQ(steps, 1);
    e_irq_global_mask(E_TRUE);
    e_irq_set(E_SELF, E_SELF, E_DMA0_INT);
    e_irq_clear(E_SELF, E_SELF, E_DMA0_INT);
    e_irq_global_mask(E_FALSE);
    EXPECT_EQ(steps, 1);
}

static void priorities(void)
{
    steps = 0;
    e_irq_attach(E_MEM_FAULT, urgent);
    e_irq_attach(E_MESSAGE_INT, middling);
    e_irq_attach(E_DMA0_INT, lazy);
    e_reg_write(E_REG_IMASK, ~(1U << E_MEM_FAULT | 1U << E_MESSAGE_INT | 1U << E_DMA0_INT));
    e_irq_set(E_SELF, E_SELF, E_MESSAGE_INT);
    EXPECT_STR_EQ(order, "(u)l");
}

static void timer(void)
{
    volatile double kept = 1.5;
    e_irq_mask(E_TIMER1_INT, E_FALSE);
    e_ctimer_start(E_CTIMER_1, E_CTIMER_CLK);
    e_ctimer_set(E_CTIMER_0, E_CTIMER_MAX);
    e_ctimer_start(E_CTIMER_0, E_CTIMER_IDLE);
    EXPECT_EQ(e_ctimer_get(E_CTIMER_0), UINT32_MAX);
    for (int round = 1; round <= 20; round++) {
        const double in_register = kept * round;
        e_ctimer_set(E_CTIMER_1, round % 2 ? 100 : 300000);
        __asm__ volatile("idle");
        EXPECT_EQ(ticks, round);
        EXPECT_REAL_EQ(in_register, 1.5 * round);
    }
    EXPECT(e_ctimer_stop(E_CTIMER_0) < UINT32_MAX);
    e_ctimer_set(E_CTIMER_1, 1000);
    while (ticks == 20)
        continue;
}

/* Long enough for the watch to look: a core that a timer will wake is not deadlocked. */
static void long_idle(void)
{
    e_irq_mask(E_TIMER1_INT, E_FALSE);
    e_ctimer_set(E_CTIMER_1, 400000000);
    e_ctimer_start(E_CTIMER_1, E_CTIMER_CLK);
    __asm__ volatile("idle");
    EXPECT_EQ(e_ctimer_get(E_CTIMER_1), 0);
}

static void await_idle(unsigned core)
{
    while (*(volatile unsigned *)on_core(core, (void *)E_REG_STATUS) & 1)
        e_wait(E_CTIMER_0, 60000);
}

static void remote(void)
{
    e_irq_attach(E_USER_INT, poked);
    e_irq_mask(E_USER_INT, E_FALSE);
    meet();
    if (my_number() != 0) {
        __asm__ volatile("idle");
        EXPECT_EQ(pokes, 1);
    }
    for (unsigned core = 1; my_number() == 0 && core < core_count(); core++) {
        await_idle(core);
        if (core % 2)
            e_irq_set(core / e_group_config.group_cols, core % e_group_config.group_cols,
                      E_USER_INT);
        else
            *(volatile unsigned *)on_core(core, (void *)E_REG_ILATST) = 1 << E_USER_INT;
    }
}

static int restart(void)
{
    static volatile int starts;
    if (++starts == 3)
        __asm__ volatile("trap 3");
    printf("start %d\n", starts);
    e_irq_set(E_SELF, E_SELF, E_SYNC);
    return 1;
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {CASE(masks),  CASE(priorities), CASE(timer),
                                             CASE(remote), CASE(long_idle),  {0}};
    if (argc > 1 && strcmp(argv[1], "restart") == 0)
        return restart();
    return run_cases(cases, argc > 1 ? argv[1] : NULL);
}
