/* A core that never says that it is done. */
#include <e-lib.h>

#include "tests/reports/order.h"

static volatile e_barrier_t arrived[4], *targets[4];
static volatile int go;

int main(void)
{
    const enum order order = *(volatile enum order *)ORDER_AT;
    const int is_last = e_group_config.core_row == 1 && e_group_config.core_col == 1;
    e_barrier_init(arrived, targets);
    if (order == SKIP_BARRIER && !is_last)
        e_barrier(arrived, targets);
    /* clang-format off */
    while (order == SPIN && is_last && !go) continue;
    /* clang-format on */
    while (order == KEEP_TIME && is_last && !go)
        e_wait(E_CTIMER_0, 100 * 1000 * 1000);
    return 0;
}
