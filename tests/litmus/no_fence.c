/* Without a fence, a flag can arrive before the data that it announces.
 * Wrong as it stands, right with -DCORRECT. Needs 2 PEs or more. */
#include "litmus.h"

static long data;
static int flag;

int main(void)
{
    shmem_init();
    if (shmem_my_pe() == 0) {
        shmem_long_p(&data, VALUE, 1); /* RACE */
#ifdef CORRECT
        shmem_fence();
#endif
        shmem_int_atomic_set(&flag, 1, 1);
    } else if (shmem_my_pe() == 1) {
        shmem_int_wait_until(&flag, SHMEM_CMP_EQ, 1);
        expect_value("data", data, VALUE); /* RACE */
    }
    shmem_finalize();
    return 0;
}
