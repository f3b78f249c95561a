/* OpenSHMEM and e-lib order each other's accesses. Given a number, that step has no order. */
#include <shmem.h>
#include <stdlib.h>

#include "tests/exact/core.h"

static int by_put, by_pointer, seen;

int main(int argc, char **argv)
{
    const int unordered = argc > 1 ? atoi(argv[1]) : 0;
    int *const in_dram = (int *)0x8e001000;
    e_barrier_init(barriers, barrier_targets);
    shmem_init();
    const int me = shmem_my_pe();

    if (me == 0)
        shmem_int_p(&by_put, 1, 1);
    shmem_quiet();
    if (unordered != 1)
        meet();
    if (me == 1)
        seen += by_put;

    if (me == 0)
        *(int *)on_core(1, &by_pointer) = 1;
    if (unordered != 2)
        shmem_barrier_all();
    if (me == 1)
        seen += by_pointer;

    if (me == 0)
        *in_dram = 1;
    if (unordered != 3)
        shmem_barrier_all();
    if (me == 1)
        seen += *in_dram;
    shmem_finalize();
    return seen < 0;
}
