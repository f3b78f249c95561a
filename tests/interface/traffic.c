/* Calls for the example profiler to count: on each PE 2 puts, 19 bytes and 1 barrier. */
#include "tests/api/job.h"

static int numbers[4];
static char text[4];

int main(void)
{
    start_job();
    shmem_free(shmem_malloc(1)); /* the library's own barriers do not count */
    shmem_put(numbers, ((const int[]){1, 2, 3, 4}), 4, right);
    shmem_putmem(text, "abc", 3, right);
    shmem_barrier_all();
    shmem_pcontrol(0);
    shmem_barrier_all();
    EXPECT_EQ(numbers[3], 4);
    EXPECT_STR_EQ(text, "abc");
    return finish_job();
}
