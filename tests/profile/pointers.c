/* On a 2x2 workgroup, the first core uses pointers into the others and into DRAM. */
#include "tests/exact/core.h"

static volatile int cells[100];
static struct block {
    int words[100];
} block;

int main(void)
{
    if (my_number() > 0)
        return 0;
    volatile int *const far = on_core(1, cells), *const own = on_core(0, cells);
    for (int i = 0; i < 100; i++)
        far[i] = own[i] + cells[i];
    int sum = 0;
    for (int i = 0; i < 30; i++)
        sum += far[i];
    *(struct block *)on_core(2, &block) = block;
    memcpy(&block, on_core(2, &block), 24);
    memset(on_core(3, &block), 0, 40);
    *(volatile short *)0x8e000000 = 1;
    return sum;
}
