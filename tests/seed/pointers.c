/* OpenSHMEM on the exact map: a store through a pointer, and a flag by the library on another PE.
 */
#include "tests/api/job.h"

static long data, flag;

int main(int argc, char **argv)
{
    const char *const cure = argc > 1 ? argv[1] : "";
    start_job();
    if (me == 0) {
        *(long *)shmem_ptr(&data, 2) = 42;
        if (strcmp(cure, "quiet") == 0)
            shmem_quiet();
        shmem_long_p(&flag, 1, 1);
    }
    if (strcmp(cure, "sync") == 0)
        shmem_sync_all();
    if (me == 1) {
        while (!*(volatile long *)&flag)
            continue;
        EXPECT_EQ(shmem_long_g(&data, 2), 42);
    }
    return finish_job();
}
