/* For host.c: squares each number that it is given, and then spins for ever as many programs do. */
#include <e_lib.h>
#include <stdio.h>

#include "tests/seed/mailbox.h"

static volatile int work;
static e_mutex_t mutex;

int main(void)
{
    const unsigned me = e_group_config.core_row * 2 + e_group_config.core_col;
    volatile int *const results = (int *)(e_emem_config.base + RESULTS_OFFSET);
    for (int round = 1; round <= ROUNDS; round++) {
        while (*(volatile int *)GO_AT != round)
            continue;
        *(volatile int *)SEEN_AT = round;
        const int input = *(volatile int *)INPUT_AT;
        while (*(volatile int *)INPUT_AT < 0) { /* keeps the clock going */
            e_mutex_lock(1, 1, &mutex);
            work += results[me];
            e_mutex_unlock(1, 1, &mutex);
        }
        while (work < 3000 * round)
            work++;
        printf("core %u squares %d\n", me, input);
        results[me] = input * input;
        while (results[me] != input * input)
            continue;
        *(volatile int *)DONE_AT = round;
    }
    for (;;)
        continue;
}
