/*
 * A profiler: it defines the routines that it wants to see, and passes each call on to the twin.
 *
 *   oshcc program.c profiler.c                               linked in, or
 *   oshcc -shared -fPIC -o profiler.so profiler.c            with no need to link again:
 *   oshrun -x LD_PRELOAD=$PWD/profiler.so ./program
 */
#include <pshmem.h>
#include <stdio.h>

static int enabled = 1;
static size_t barriers, put_calls, put_bytes;

static void count_put(size_t bytes)
{
    put_calls += enabled;
    put_bytes += enabled * bytes;
}

void shmem_pcontrol(int level, ...)
{
    enabled = level > 0;
}

void shmem_putmem(void *dest, const void *source, size_t nelems, int pe)
{
    count_put(nelems);
    pshmem_putmem(dest, source, nelems, pe);
}

void shmem_int_put(int *dest, const int *source, size_t nelems, int pe)
{
    count_put(nelems * sizeof *source);
    pshmem_int_put(dest, source, nelems, pe);
}

void shmem_double_put(double *dest, const double *source, size_t nelems, int pe)
{
    count_put(nelems * sizeof *source);
    pshmem_double_put(dest, source, nelems, pe);
}

void shmem_barrier_all(void)
{
    barriers += enabled;
    pshmem_barrier_all();
}

void shmem_finalize(void)
{
    printf("PE %d: %zu puts, %zu bytes, %zu barriers\n", pshmem_my_pe(), put_calls, put_bytes,
           barriers);
    pshmem_finalize();
}
