/* A correct job that needs the barrier pool and every core's control block. */
#include "tests/api/job.h"

int main(void)
{
    static int one = 1, sum;
    start_job();
    shmem_team_t row, column;
    EXPECT_EQ(shmem_team_split_2d(SHMEM_TEAM_WORLD, 4, NULL, 0, &row, NULL, 0, &column), 0);
    shmem_int_sum_reduce(row, &sum, &one, 1);
    EXPECT_EQ(sum, shmem_team_n_pes(row));
    return finish_job();
}
