/*
 * For the tools to look at. With an argument, one core goes idle and the others spin for ever. With
 * two, it crashes.
 */
#include "tests/exact/core.h"

int in_bank SECTION(".data_bank1") = 7;
volatile int inbox, never;

static void use_sram(volatile int *mailbox)
{
    *mailbox = 41; /* NOLINT(clang-analyzer-core.NullDereference) */
    in_bank++;
    sprintf((char *)0x6000, "%d of %d", in_bank, *mailbox);
    in_bank++;
    in_bank -= 2;
}

int main(int argc, char **argv)
{
    (void)argv;
    int value = (int)e_get_coreid();
    e_barrier_init(barriers, barrier_targets);
    meet();
    use_sram(argc > 2 && my_number() == 1 ? NULL : (int *)0x80);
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
