/* A non-blocking put may read its source at any time until the next quiet.
 * Wrong as it stands, right with -DCORRECT. Needs 2 PEs or more. */
#include "litmus.h"

static long data;
static long buffer;

int main(void)
{
    shmem_init();
    if (shmem_my_pe() == 0) {
        buffer = VALUE;
        shmem_long_put_nbi(&data, &buffer, 1, 1); /* RACE */
#ifdef CORRECT
        shmem_quiet();
#endif
        buffer = 0; /* RACE */
    }
    shmem_barrier_all();
    if (shmem_my_pe() == 1)
        expect_value("data", data, VALUE);
    shmem_finalize();
    return 0;
}
