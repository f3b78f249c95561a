/* The heap and a global, with no literal address, so that Valgrind can run it on any machine. */
#include "tests/api/job.h"

static int arrivals;

int main(void)
{
    start_job();
    int *const words = shmem_calloc(2, sizeof *words);
    words[0] = me;
    shmem_int_p(&words[1], me, right);
    shmem_int_atomic_inc(&arrivals, right);
    shmem_barrier_all();
    EXPECT_EQ(words[1], left);
    EXPECT_EQ(*(int *)shmem_ptr(words, right), right);
    EXPECT_EQ(arrivals, 1);
    shmem_int_sum_reduce(SHMEM_TEAM_WORLD, &words[1], &words[0], 1);
    EXPECT_EQ(words[1], pes * (pes - 1) / 2);
    if (me == 0)
        printf("%p\n", (void *)words);
    shmem_free(words);
    return finish_job();
}
