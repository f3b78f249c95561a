/* A lock is granted first come, first served. PE 0 holds it while the others queue one by one. */
#include <unistd.h>

#include "tests/api/job.h"

static long lock;
static int go, queueing, grants;

/* Only the kernel can tell that a PE has got as far as blocking. */
static bool is_asleep(int pid)
{
    char path[32], state = 0;
    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    FILE *file = fopen(path, "r");
    EXPECT(file != NULL);
    EXPECT_EQ(fscanf(file, "%*d (%*[^)]) %c", &state), 1);
    fclose(file);
    return state == 'S';
}

int main(void)
{
    start_job();
    if (me == 0) {
        shmem_set_lock(&lock);
        for (int place = 1; place < pes; place++) {
            shmem_int_atomic_set(&go, place, place * 3 % pes);
            shmem_int_wait_until(&queueing, SHMEM_CMP_NE, 0);
            const int pid = shmem_int_atomic_swap(&queueing, 0, 0);
            while (!is_asleep(pid))
                usleep(1000);
        }
    } else {
        shmem_int_wait_until(&go, SHMEM_CMP_NE, 0);
        shmem_int_atomic_set(&queueing, getpid(), 0);
        shmem_quiet();
        shmem_set_lock(&lock);
    }
    EXPECT_EQ(shmem_int_atomic_fetch_inc(&grants, 0), go);
    shmem_clear_lock(&lock);
    return finish_job();
}
