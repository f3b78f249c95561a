/* Races and polled flags, on two PEs or more. The second argument, "fixed", adds what is missing.
 */
#include <shmemx.h>

#include "tests/api/job.h"
#include "tests/named_cases.h"

static int fixed;
static long first, second, data, count;
static volatile long flag;

static __attribute__((noinline)) void store(long *cell)
{
    if (!fixed || me == 0)
        shmem_long_p(cell, me, 0); /* store */
    shmem_barrier_all();
}

NAMED_CASE(several)
{
    long *cell = shmem_calloc(1, sizeof *cell);
    shmemx_set_name(cell, "halo");
    for (int i = 0; i < 100; i++) {
        store(&first);
        store(&second);
    }
    if (!fixed || me == 0)
        shmem_long_p(cell, me, 0); /* heap */
}

static void send(void)
{
    shmem_long_p(&data, 42, 1); /* data */
    if (fixed)
        shmem_fence();
}

NAMED_CASE(poll_volatile)
{
    if (me == 0) {
        send();
        shmem_long_p((long *)&flag, 1, 1);
    } else if (me == 1) {
        while (!flag)
            continue;
        EXPECT_EQ(data, 42);
    }
}

NAMED_CASE(poll_plain)
{
    if (me == 0) {
        send();
        shmem_long_atomic_inc(&count, 1);
    } else if (me == 1) {
        while (!count)
            __asm__ volatile("" ::: "memory");
        EXPECT_EQ(data, 42);
    }
}

int main(int argc, char **argv)
{
    start_job();
    fixed = argc > 2;
    shmem_barrier_all();
    find_case(argv[1])->run();
    return finish_job();
}
