/* The cores of host.c. */
#include <e-lib.h>

extern int table[4], in_dram;
static int visits;

int main(void)
{
    const int me = (int)(e_group_config.core_row * 2 + e_group_config.core_col);
    e_ctimer_set(E_CTIMER_1, 1234);
    table[1] = in_dram + me;
    visits += 7; /* line: visit */
    if (table[0] == 0)
        *(volatile int *)0x9000 = 0; /* line: crash */
    return 0;
}
