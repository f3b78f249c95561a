/* A sync waits for the other PEs, but only a barrier completes their puts.
 * Wrong as it stands, right with -DCORRECT. Needs 2 PEs or more. */
#include "litmus.h"

static long data;

int main(void)
{
    shmem_init();
    if (shmem_my_pe() == 0)
        shmem_long_p(&data, VALUE, 1); /* RACE */
#ifdef CORRECT
    shmem_barrier_all();
#else
    shmem_sync_all();
#endif
    if (shmem_my_pe() == 1)
        expect_value("data", data, VALUE); /* RACE */
    shmem_finalize();
    return 0;
}
