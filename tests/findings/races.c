/* Races and polled flags, on two PEs or more. The second argument, "fixed", adds what is missing.
 */
#include <shmem.h>
#include <shmemx.h>
#include <string.h>

#include "tests/expect.h"

static int me, fixed;
static long first, second, data, count;
static volatile long flag;

static __attribute__((noinline)) void store(long *cell)
{
    if (!fixed || me == 0)
        shmem_long_p(cell, me, 0); /* store */
    shmem_barrier_all();
}

static void several(void)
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

static void poll_volatile(void)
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

static void poll_plain(void)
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
    shmem_init();
    me = shmem_my_pe();
    fixed = argc > 2;
    shmem_barrier_all();
    if (strcmp(argv[1], "several") == 0)
        several();
    else if (strcmp(argv[1], "volatile") == 0)
        poll_volatile();
    else
        poll_plain();
    shmem_finalize();
    return 0;
}
