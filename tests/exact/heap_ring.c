/* The heap and a global, with no literal address, so that Valgrind can run it on any machine. */
#include <shmem.h>
#include <stdio.h>

#include "tests/expect.h"

static int arrivals;

int main(void)
{
    shmem_init();
    const int me = shmem_my_pe(), pes = shmem_n_pes(), next = (me + 1) % pes;
    int *const words = shmem_calloc(2, sizeof *words);
    words[0] = me;
    shmem_int_p(&words[1], me, next);
    shmem_int_atomic_inc(&arrivals, next);
    shmem_barrier_all();
    EXPECT_EQ(words[1], (me + pes - 1) % pes);
    EXPECT_EQ(*(int *)shmem_ptr(words, next), next);
    EXPECT_EQ(arrivals, 1);
    shmem_int_sum_reduce(SHMEM_TEAM_WORLD, &words[1], &words[0], 1);
    EXPECT_EQ(words[1], pes * (pes - 1) / 2);
    if (me == 0)
        printf("%p\n", (void *)words);
    shmem_free(words);
    shmem_finalize();
    return 0;
}
