/* A PE skips a collective, and the job fails only later. See collectives.txt. */
#include <unistd.h>

#include "tests/check/scenario.h"

static long psync[2][SHMEM_SYNC_SIZE], total;

SCENARIO(skipped_long_before)
{
    for (int step = 0; step < 50; step++) {
        if (me != 2 || step != 7)
            shmem_barrier_all(); // first
        shmem_barrier_all();     // second
    }
}

SCENARIO(skipped_before_another_psync)
{
    shmem_barrier_all(); // before
    if (me != 1)
        shmem_barrier(0, 0, pes, psync[0]); // skipped
    shmem_barrier(0, 0, pes, psync[1]);     // next
}

static __attribute__((noinline)) void synchronize(void)
{
    shmem_barrier_all(); // wrapped
}

SCENARIO(skipped_before_a_sum)
{
    if (me != 1)
        shmem_barrier_all();                                    // missed
    synchronize();                                              // caller
    shmem_long_sum_reduce(SHMEM_TEAM_WORLD, &total, &total, 1); // sum
}

SCENARIO(one_pauses)
{
    if (me == 1)
        pause();         // pauses
    shmem_barrier_all(); // waits
}
