/* Ways to poll a flag that only a suppression allows: `polling WAY [unfenced]`. */
#include "tests/api/job.h"

static long data, flag;

static void send(const char *way)
{
    const long one = 1;
    if (strcmp(way, "put") == 0)
        shmem_long_put(&flag, &one, 1, 1);
    else
        shmem_long_p(&flag, one, 1);
}

static long look(const char *way)
{
    __asm__ volatile("" ::: "memory");
    return strcmp(way, "get") == 0 ? shmem_long_g(&flag, 1) : flag;
}

int main(int argc, char **argv)
{
    start_job();
    if (me == 0) {
        shmem_long_p(&data, 42, 1); /* RACE */
        if (argc == 2)
            shmem_fence();
        send(argv[1]);
    } else {
        while (!look(argv[1]))
            continue;
        EXPECT_EQ(data, 42); /* RACE */
        flag = 0;
    }
    return finish_job();
}
