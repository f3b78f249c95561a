/* The program whose size is held to a limit. It exits with 1 if a result is wrong. */
#include <shmem.h>

static unsigned bits;
static int count, work[SHMEM_REDUCE_MIN_WRKDATA_SIZE];
static long sync[SHMEM_REDUCE_SYNC_SIZE];

int main(void)
{
    shmem_init();
    int *right = shmem_malloc(sizeof *right);
    const int one = 1;
    shmem_int_put(right, &one, 1, shmem_n_pes() - 1 - shmem_my_pe());
    shmem_uint_atomic_fetch_or(&bits, 1, 0);
    shmem_barrier_all();
    shmem_int_sum_to_all(&count, right, 1, 0, 0, shmem_n_pes(), work, sync);
    const int wrong = count != shmem_n_pes();
    shmem_free(right);
    shmem_finalize();
    return wrong;
}
