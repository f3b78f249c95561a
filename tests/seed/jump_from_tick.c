/* A signal comes while a tick's handler reads /proc, and its own handler never returns. */
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tests/api/job.h"

static volatile int flag;
static __thread volatile bool is_waiting;
static sigjmp_buf escape;

ssize_t read(int fd, void *buffer, size_t bytes)
{
    if (is_waiting) {
        is_waiting = false;
        raise(SIGUSR1);
    }
    return syscall(SYS_read, fd, buffer, bytes);
}

static void jump(int number)
{
    siglongjmp(escape, number);
}

int main(void)
{
    start_job();
    signal(SIGUSR1, jump);
    if (me == 0) {
        if (sigsetjmp(escape, false) == 0)
            for (is_waiting = true;;)
                continue;
        shmem_int_atomic_set((int *)&flag, 1, 1);
        shmem_quiet();
        while (!flag)
            continue;
    } else {
        shmem_int_wait_until((int *)&flag, SHMEM_CMP_EQ, 1);
        usleep(100 * 1000);
        shmem_int_atomic_set((int *)&flag, 1, 0);
    }
    return finish_job();
}
