/* The program whose size is held to a limit. It exits with 1 if a result is wrong. */
#include <shmem.h>

static unsigned bits;
static int count;

int main(void)
{
    shmem_init();
    int *right = shmem_malloc(sizeof *right);
    const int one = 1;
    shmem_int_put(right, &one, 1, shmem_n_pes() - 1 - shmem_my_pe());
    shmem_uint_atomic_fetch_or(&bits, 1, 0);
    shmem_barrier_all();
    shmem_int_sum_reduce(SHMEM_TEAM_WORLD, &count, right, 1);
    const int wrong = count != shmem_n_pes();
    shmem_free(right);
    shmem_finalize();
    return wrong;
}
