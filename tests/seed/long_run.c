/* A long run takes short cuts, which the program must not notice. For 3 PEs or more. */
#include "tests/api/job.h"

enum {
    ROUNDS = 1000,
    COUNT = 20
};

static long tickets, asked, answered, column[2 * COUNT];

int main(void)
{
    start_job();
    long sum = 0, values[COUNT];
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < COUNT; i++)
            values[i] = round + i;
        shmem_long_iput(column, values, 2, 1, COUNT, right);
        sum += shmem_long_atomic_fetch_inc(&tickets, 0);
        shmem_barrier_all();
        for (int i = 0; i < 2 * COUNT; i++)
            EXPECT_EQ(column[i], i % 2 ? 0 : round + i / 2);
        shmem_barrier_all();
    }

    /* A store tells nobody, and the PE that waits for it must look although another polls. */
    if (me == 0) {
        long *const question = shmem_ptr(&asked, 1);
        for (int i = 0; i < COUNT; i++)
            EXPECT(!shmem_long_test(&answered, SHMEM_CMP_EQ, 1));
        *question = 1;
        while (!shmem_long_test(&answered, SHMEM_CMP_EQ, 1))
            continue;
    } else if (me == 1) {
        shmem_long_wait_until(&asked, SHMEM_CMP_EQ, 1);
        shmem_long_p(&answered, 1, 0);
    }
    printf("PE %d: %ld\n", me, sum);
    return finish_job();
}
