/* Each PE writes its number into its right-hand neighbour's memory, and says what it was given. */
#include <shmem.h>
#include <stdio.h>

/* Globals are symmetric: every PE has its own, and can reach every other PE's. */
static int from_left = -1;

int main(void)
{
    shmem_init();
    const int me = shmem_my_pe(), pes = shmem_n_pes();

    shmem_int_p(&from_left, me, (me + 1) % pes);
    shmem_barrier_all();
    printf("Hello from PE %d of %d; my left neighbour is PE %d\n", me, pes, from_left);

    shmem_finalize();
    return from_left == (me + pes - 1) % pes ? 0 : 1;
}
