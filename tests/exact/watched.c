/* For the tools to look at. With an argument, one core goes idle and the others spin for ever. */
#include "tests/exact/core.h"

int in_bank SECTION(".data_bank1") = 7;
volatile int inbox, never;

int main(int argc, char **argv)
{
    (void)argv;
    int value = (int)e_get_coreid();
    e_barrier_init(barriers, barrier_targets);
    meet();
    e_write(&e_group_config, &value, 0, (my_number() + 1) % core_count(), (void *)&inbox, 4);
    meet();
    printf("got %x\n", inbox);
    if (argc > 1 && my_number() == 1)
        __asm__ volatile("idle");
    while (argc > 1 && !never)
        continue;
    meet();
    return 0;
}
