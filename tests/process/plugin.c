/* A shared library that communicates through its caller's objects, and through its own if it may.
 */
#include "tests/process/plugin.h"

#include <shmem.h>

int plugin_rotate(int *cell)
{
    static int own;
    const int me = shmem_my_pe(), pes = shmem_n_pes();
    int *const cells[] = {cell, shmem_addr_accessible(&own, (me + 1) % pes) ? &own : cell};
    int sum = 0;
    for (int i = 0; i < 2; i++) {
        shmem_barrier_all();
        shmem_int_p(cells[i], me + i, (me + 1) % pes);
        shmem_barrier_all();
        sum += *cells[i];
    }
    return sum;
}
