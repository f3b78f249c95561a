/*
 * Usage: deaf process|thread. PE 0 blocks the signal that ends it, in all of itself or in one busy
 * thread, and writes to the file `queued` how many have piled up after a while.
 */
#include <fcntl.h>
#include <signal.h>

#include "tests/api/job.h"
#include "tests/clock.h"
#include "tests/threads.h"

static void *count_signals(void *unused)
{
    const int fd = creat("queued", 0666);
    sigset_t quit, pending;
    sigemptyset(&quit);
    sigaddset(&quit, SIGRTMAX - 2);
    pthread_sigmask(SIG_BLOCK, &quit, NULL);
    shmem_barrier_all();
    while (sigpending(&pending) == 0 && !sigismember(&pending, SIGRTMAX - 2))
        continue;
    for (const long long began = nanoseconds(CLOCK_MONOTONIC);
         nanoseconds(CLOCK_MONOTONIC) - began < 150000000;)
        continue;
    int count = 0;
    while (sigtimedwait(&quit, NULL, &(struct timespec){0}) > 0)
        count++;
    dprintf(fd, "%d\n", count);
    return unused;
}

int main(int argc, char **argv)
{
    start_threaded_job();
    if (me != 0) {
        shmem_barrier_all();
        shmem_global_exit(0);
    } else if (argc > 1 && strcmp(argv[1], "thread") == 0) {
        start_thread(count_signals, NULL);
    } else {
        count_signals(NULL);
    }
    pause();
}
