/* Built with and without OTHER, for one job of two executables. */
#include "tests/api/job.h"

#ifdef OTHER
static volatile char far_more_globals[1500 << 20];
#endif

int main(void)
{
    start_job();
    int *const others = shmem_calloc(1, sizeof *others);
#ifdef OTHER
    shmem_int_atomic_add(others, ++far_more_globals[sizeof far_more_globals - 1], 0);
#endif
    shmem_barrier_all();
    if (me == 0)
        printf("%d PEs, of which %d run the other program\n", pes, *others);
    return finish_job();
}
