/* Every put goes through a wrapper, which each caller gives a different length. */
#include <shmem.h>

static char inbox[400], outbox[400];
static volatile int calls;

static __attribute__((noinline)) void plain(size_t bytes)
{
    shmem_putmem(inbox, outbox, bytes, 1); // plain
    calls++;
}

static __attribute__((noinline)) void jumps(size_t bytes)
{
    shmem_putmem(inbox, outbox, bytes, 1); // jumps
}

static inline __attribute__((always_inline)) void inlined(size_t bytes)
{
    plain(bytes); // inlined
    calls++;
}

int main(void)
{
    shmem_init();
    if (shmem_my_pe() == 0) {
        plain(1);     // a
        plain(20);    // b
        inlined(300); // c
        jumps(4);     // d
        jumps(50);    // e
    }
    shmem_finalize();
}
