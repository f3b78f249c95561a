/* A non-blocking get may fill its dest at any time until the next quiet.
 * Wrong as it stands, right with -DCORRECT. Needs 2 PEs or more. */
#include "litmus.h"

static long data = VALUE;

int main(void)
{
    shmem_init();
    long buffer = 0;
    if (shmem_my_pe() == 0) {
        shmem_long_get_nbi(&buffer, &data, 1, 1); /* RACE */
#ifdef CORRECT
        shmem_quiet();
#endif
        expect_value("buffer", buffer, VALUE); /* RACE */
    }
    shmem_finalize();
    return 0;
}
