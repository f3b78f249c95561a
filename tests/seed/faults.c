/* Programs that are wrong under some seeds or all. The argument picks one. */
#include <poll.h>
#include <unistd.h>

#include "tests/api/job.h"

enum {
    ELEMENTS = 300
};

static long data[8], never, winner;

/* The last word of a put need not arrive last. */
static int tail_as_flag(void)
{
    const long ones[8] = {1, 1, 1, 1, 1, 1, 1, 1};
    if (me == 0)
        shmem_long_put(data, ones, 8, 1);
    if (me == 1)
        shmem_long_wait_until(&data[7], SHMEM_CMP_EQ, 1);
    return me == 1 && data[0] != 1;
}

/* Nor need the last element of a strided one. The rest must land where they belong. */
static int strided_tail_as_flag(bool waits_for_all)
{
    static long grid[2 * ELEMENTS];
    long counting[ELEMENTS];
    for (long i = 0; i < ELEMENTS; i++)
        counting[i] = i + 1;
    if (me == 0)
        shmem_long_iput(grid, counting, 2, 1, ELEMENTS, 1);
    if (waits_for_all)
        shmem_barrier_all();
    if (me != 1)
        return 0;
    shmem_long_wait_until(&grid[2 * ELEMENTS - 2], SHMEM_CMP_EQ, ELEMENTS);
    for (long i = 0; i < ELEMENTS; i++)
        if (grid[2 * i] != i + 1 || grid[2 * i + 1] != 0)
            return 1;
    return 0;
}

/* Every operation is complete at once, so only a switch between the two calls shows it. */
static int check_then_act(void)
{
    if (shmem_long_atomic_fetch(&winner, 0) != 0)
        return 0;
    return shmem_long_atomic_swap(&winner, me + 1, 0) != 0;
}

static int echo_input(void)
{
    char line[32] = "";
    if (me == 0 && (!fgets(line, sizeof line, stdin) || strcmp(line, "input\n") != 0))
        return 3;
    return 0;
}

int main(int argc, char **argv)
{
    const char *const fault = argc > 1 ? argv[1] : "";
    start_job();
    printf("PE %d runs %s\n", me, fault);
    if (strcmp(fault, "deadlock") == 0 && me == 1) {
        shmem_long_p(&data[0], 1, 0);
        shmem_long_wait_until(&never, SHMEM_CMP_NE, 0);
    }
    while (strcmp(fault, "sleep") == 0)
        pause();
    if (strcmp(fault, "slow") == 0 && shmem_long_atomic_fetch_inc(&winner, 0) == 0 && me == 0)
        poll(NULL, 0, 2000); /* under some seeds only */
    const int status = strcmp(fault, "tail") == 0    ? tail_as_flag()
                       : strcmp(fault, "iput") == 0  ? strided_tail_as_flag(argc > 2)
                       : strcmp(fault, "act") == 0   ? check_then_act()
                       : strcmp(fault, "input") == 0 ? echo_input()
                                                     : 0;
    if (status == 0)
        shmem_finalize();
    return status;
}
