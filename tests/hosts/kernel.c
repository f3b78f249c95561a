/* A COPRTHR core program, which has no main. */
#include <coprthr.h>
#include <host_stdio.h>
#include <shmem.h>

#include "tests/hosts/kernel.h"

static int32_t from_the_left;

static int32_t __dynamic_call times(int32_t a, int32_t b)
{
    return a * b;
}

/* Scales each number, and moves it one place to the right. */
void __entry scale(struct arguments *arguments)
{
    shmem_init();
    const int me = shmem_my_pe();
    shmem_int32_p(&from_the_left, times(arguments->numbers[me], arguments->factor),
                  (me + 1) % shmem_n_pes());
    shmem_barrier_all();
    arguments->numbers[me] = from_the_left;
    if (me == 0)
        host_printf("scaled on %d cores\n", shmem_n_pes());
    shmem_finalize();
}

void __entry crash(void *nothing)
{
    shmem_init();
    if (shmem_my_pe() == 2)
        *(volatile int *)nothing = 1;
    shmem_finalize();
}
