/* A core that never says that it is done. */
#include "tests/exact/core.h"
#include "tests/reports/order.h"

static volatile int go;
static volatile int *volatile mailbox = (volatile int *)0x8f000000;

/* In 7 s, which is the most, and longer than it takes to find a stall. */
static void set_alarm(int signum)
{
    (void)signum;
    e_ctimer_set(E_CTIMER_0, E_CTIMER_MAX);
    e_ctimer_start(E_CTIMER_0, E_CTIMER_CLK);
}

int main(void)
{
    const enum order order = *(volatile enum order *)ORDER_AT;
    const int is_last = my_number() == core_count() - 1;
    e_barrier_init(barriers, barrier_targets);
    if (order == SKIP_BARRIER && !is_last)
        e_barrier(barriers, barrier_targets);
    /* clang-format off */
    while (order == SPIN && is_last && !go) continue;
    for (volatile unsigned tries = 0; order == COUNT_TRIES && is_last && !go; tries++) continue;
    while (order == PACE && is_last && !go) e_wait(E_CTIMER_0, 1000 * 1000);
    while (order == POLL_DRAM && is_last && !*mailbox) continue;
    /* clang-format on */
    for (int left = 10000; order == KEEP_TIME && is_last && !go && left > 0; left--)
        e_wait(E_CTIMER_0, 100 * 1000 * 1000);
    if (order == AWAIT_ALARM && is_last) {
        e_irq_attach(E_TIMER0_INT, set_alarm);
        e_irq_mask(E_TIMER0_INT, E_FALSE);
        e_irq_global_mask(E_FALSE);
        set_alarm(0);
        while (!go)
            continue;
    }
    return 0;
}
