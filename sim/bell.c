#include "sim/bell.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

void sim_futex_wait(const uint32_t *word, uint32_t seen, uint32_t microseconds)
{
    /* SYS_futex takes two longs, whatever the C library's timespec is. */
    const long timeout[2] = {(long)(microseconds / 1000000), (long)(microseconds % 1000000) * 1000};
    const int saved = errno;
    syscall(SYS_futex, word, FUTEX_WAIT, seen, microseconds ? timeout : NULL, NULL, 0);
    errno = saved;
}

void sim_futex_wake(const uint32_t *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}

uint32_t sim_bell_arm(struct sim_bell *bell)
{
    const uint32_t rings = sim_load(&bell->rings);
    __atomic_store_n(&bell->armed, 1, __ATOMIC_SEQ_CST);
    return rings;
}

void sim_bell_wake(struct sim_bell *bell)
{
    /* Disarmed first: whoever armed it before this sees `rings` change, and arms it again. */
    sim_store(&bell->armed, 0);
    sim_add(&bell->rings, 1);
    sim_futex_wake(&bell->rings);
}
