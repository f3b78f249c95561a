/* Prints what its left neighbour put, which is right only with an argument. Always exits with 0. */
#include <unistd.h>

#include "tests/api/job.h"

static long cell;

int main(int argc, char **argv)
{
    (void)argv;
    start_job();
    printf("PE %d", me);
    fflush(stdout);
    shmem_long_p(&cell, 42, right);
    if (argc > 1)
        shmem_quiet();
    shmem_sync_all();
    printf(" starts\nPE %d has %ld\n", me, cell);
    fprintf(stderr, "its pid is %d\n", (int)getpid());
    return finish_job();
}
