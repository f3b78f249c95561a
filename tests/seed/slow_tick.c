/* A tick's handler reads /proc. Here that outlasts the next tick, as it may on a busy machine. */
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tests/api/job.h"
#include "tests/clock.h"

static volatile int flag, slow_reads;
static __thread volatile bool is_polling, is_reading;

ssize_t read(int fd, void *buffer, size_t bytes)
{
    if (is_polling && slow_reads++ < 2) {
        EXPECT(!is_reading);
        is_reading = true;
        const long long end = nanoseconds(CLOCK_THREAD_CPUTIME_ID) + 25 * 1000 * 1000;
        while (nanoseconds(CLOCK_THREAD_CPUTIME_ID) < end)
            continue;
        is_reading = false;
    }
    return syscall(SYS_read, fd, buffer, bytes);
}

int main(void)
{
    start_job();
    if (me == 0) {
        shmem_int_atomic_set((int *)&flag, 1, 1);
        shmem_quiet();
        is_polling = true;
        while (!flag)
            continue;
        is_polling = false;
        EXPECT(slow_reads > 0);
    } else {
        shmem_int_wait_until((int *)&flag, SHMEM_CMP_EQ, 1);
        usleep(100 * 1000);
        shmem_int_atomic_set((int *)&flag, 1, 0);
    }
    return finish_job();
}
