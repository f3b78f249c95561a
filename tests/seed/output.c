/* Prints what its left neighbour put, which is right only with an argument. Always exits with 0. */
#include <shmem.h>
#include <stdio.h>
#include <unistd.h>

static long cell;

int main(int argc, char **argv)
{
    (void)argv;
    shmem_init();
    const int me = shmem_my_pe();
    printf("PE %d", me);
    fflush(stdout);
    shmem_long_p(&cell, 42, (me + 1) % shmem_n_pes());
    if (argc > 1)
        shmem_quiet();
    shmem_sync_all();
    printf(" starts\nPE %d has %ld\n", me, cell);
    fprintf(stderr, "its pid is %d\n", (int)getpid());
    shmem_finalize();
    return 0;
}
