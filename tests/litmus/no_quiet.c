/* Without a quiet, a get can overtake the same PE's put.
 * Wrong as it stands, right with -DCORRECT. Needs 2 PEs or more. */
#include "litmus.h"

static long data;

int main(void)
{
    shmem_init();
    if (shmem_my_pe() == 0) {
        shmem_long_p(&data, VALUE, 1); /* RACE */
#ifdef CORRECT
        shmem_quiet();
#endif
        expect_value("data", shmem_long_g(&data, 1), VALUE); /* RACE */
    }
    shmem_finalize();
    return 0;
}
