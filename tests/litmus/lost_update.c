/* Two PEs that each get a counter and put it back can overwrite one another.
 * Wrong as it stands, right with -DCORRECT. Needs 2 PEs or more. */
#include "litmus.h"

static long counter;
#ifdef CORRECT
static long lock;
#endif

int main(void)
{
    shmem_init();
#ifdef CORRECT
    shmem_set_lock(&lock);
#endif
    if (shmem_my_pe() < 2) {
        long seen = shmem_long_g(&counter, 0); /* RACE */
        shmem_long_p(&counter, seen + 1, 0);   /* RACE */
        shmem_quiet();
    }
#ifdef CORRECT
    shmem_clear_lock(&lock);
#endif
    shmem_barrier_all();
    if (shmem_my_pe() == 0)
        expect_value("counter", counter, 2);
    shmem_finalize();
    return 0;
}
