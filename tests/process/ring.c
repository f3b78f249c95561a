/* A token goes round with more PEs than CPUs, whichever call the waiters poll with. */
#include "tests/api/job.h"

static long token;

static void await(long lap)
{
    switch (lap % 4) {
    case 0:
        shmem_long_wait_until(&token, SHMEM_CMP_EQ, lap);
        break;
    case 1:
        while (!shmem_long_test(&token, SHMEM_CMP_EQ, lap))
            ;
        break;
    case 2:
        while (shmem_long_atomic_fetch(&token, me) != lap)
            ;
        break;
    default:
        while (shmem_long_atomic_compare_swap(&token, lap, lap, me) != lap)
            ;
    }
}

int main(void)
{
    start_job();
    for (long lap = 1; lap <= 100; lap++) {
        if (me == 0)
            shmem_long_atomic_inc(&token, right);
        await(lap);
        if (me != 0)
            shmem_long_atomic_inc(&token, right);
    }
    shmem_barrier_all();
    EXPECT_EQ(token, 100);
    return finish_job();
}
