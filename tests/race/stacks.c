/* Both accesses have several callers. The load is deep in a loop, and after a longjmp. */
#include <setjmp.h>
#include <shmem.h>

enum {
    COUNT = 1000
};

static long data[COUNT];
static jmp_buf back;

__attribute__((noinline)) static void send(long *to)
{
    shmem_long_p(to, 1, 1);
}

__attribute__((noinline)) static long sum(void)
{
    long total = 0;
    for (int i = 0; i < COUNT; i++)
        total += data[i];
    return total;
}

__attribute__((noinline)) static void give_up(void)
{
    longjmp(back, 1);
}

__attribute__((noinline)) static long step(void)
{
    return sum() + 1;
}

int main(void)
{
    static long total;
    shmem_init();
    if (shmem_my_pe() == 0)
        send(&data[0]);
    shmem_barrier_all();
    total = sum();
    if (!setjmp(back))
        give_up();
    shmem_barrier_all();
    if (shmem_my_pe() == 0)
        send(&data[COUNT - 3]);
    else
        total += step();
    shmem_finalize();
    return total < 0;
}
