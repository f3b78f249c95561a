/* The last PE ends the job with 7. Only its exit handler runs, and waits for nobody. */
#include <shmem.h>
#include <shmemx.h>
#include <stdio.h>
#include <stdlib.h>

static int me, never;
static long lock;

static void handler(void)
{
#ifdef __epiphany__ /* on the virtual mesh, this would end the handler */
    shmemx_set_lock_pe(&lock, 0);
#endif
    shmem_barrier_all();
    shmem_finalize();
    printf("the handler of PE %d ran\n", me);
}

int main(void)
{
    shmem_init();
    me = shmem_my_pe();
    if (me == 0)
        shmemx_set_lock_pe(&lock, 0);
    shmem_barrier_all();
    atexit(handler);
    if (me == shmem_n_pes() - 1)
        shmem_global_exit(7);
    shmem_int_wait_until(&never, SHMEM_CMP_NE, 0);
    return 1;
}
