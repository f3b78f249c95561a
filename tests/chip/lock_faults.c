/* Usage: lock_faults range|stolen|crossed. Misuses a lock that lives on one PE; needs two PEs. */
#include <shmemx.h>

#include "tests/api/job.h"

static long lock;

int main(int argc, char **argv)
{
    start_job();
    shmemx_set_lock_pe(&lock, me);
    shmem_barrier_all();
    if (argc < 2 || strcmp(argv[1], "range") == 0)
        shmemx_set_lock_pe(&lock, 2);
    else if (strcmp(argv[1], "crossed") == 0)
        shmemx_set_lock_pe(&lock, 1 - me);
    else if (me == 0)
        shmemx_clear_lock_pe(&lock, 1);
    return finish_job();
}
