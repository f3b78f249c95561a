/* Ways for a job to end. Arguments: the way, and a status. */
#include <unistd.h>

#include "tests/api/job.h"

static int never, ready;

/* PE 0 ends the job while the others sleep, compute, wait and sit in a barrier. */
static void global_exit(int status)
{
    printf("unflushed from %d\n", me);
    shmem_int_atomic_fetch_inc(&ready, 0);
    if (me == 0) {
        shmem_int_wait_until(&ready, SHMEM_CMP_EQ, pes);
        shmem_global_exit(status);
    }
    while (me == 1)
        pause();
    for (volatile unsigned spins = 0; me == 2;)
        spins++;
    if (me == 3)
        shmem_int_wait_until(&never, SHMEM_CMP_EQ, 1);
    shmem_barrier_all();
}

int main(int argc, char **argv)
{
    EXPECT_EQ(argc, 3);
    const int status = atoi(argv[2]);
    if (strcmp(argv[1], "start_pes") == 0) {
        start_pes(0);
        start_pes(0);
        shmem_barrier_all();
        return status;
    }

    start_job();
    if (strcmp(argv[1], "global_exit") == 0)
        global_exit(status);
    shmem_finalize();
    if (me != pes / 2)
        return 0;
    usleep(50000);
    return status;
}
