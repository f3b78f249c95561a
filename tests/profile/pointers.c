/* On a 2x2 workgroup, the first core uses pointers into the others and into DRAM. */
#include <e-lib.h>
#include <string.h>

static volatile int cells[100];
static struct block {
    int words[100];
} block;

static void *on(unsigned row, unsigned col, const volatile void *address)
{
    return e_get_global_address(row, col, (const void *)address);
}

int main(void)
{
    if (e_group_config.core_row + e_group_config.core_col > 0)
        return 0;
    volatile int *const far = on(0, 1, cells), *const own = on(0, 0, cells);
    for (int i = 0; i < 100; i++)
        far[i] = own[i] + cells[i];
    int sum = 0;
    for (int i = 0; i < 30; i++)
        sum += far[i];
    *(struct block *)on(1, 0, &block) = block;
    memcpy(&block, on(1, 0, &block), 24);
    memset(on(1, 1, &block), 0, 40);
    *(volatile short *)0x8e000000 = 1;
    return sum;
}
