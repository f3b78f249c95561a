/*
 * Usage: deaf process|thread. PE 0 blocks the signal that ends it, in all of itself or in one busy
 * thread, and writes to the file `queued` how many have piled up after a while.
 */
#include <fcntl.h>
#include <pthread.h>
#include <shmem.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static long long now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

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
    for (const long long began = now_ms(); now_ms() - began < 150;)
        continue;
    int count = 0;
    while (sigtimedwait(&quit, NULL, &(struct timespec){0}) > 0)
        count++;
    dprintf(fd, "%d\n", count);
    return unused;
}

int main(int argc, char **argv)
{
    int level;
    pthread_t thread;
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &level);
    if (shmem_my_pe() != 0) {
        shmem_barrier_all();
        shmem_global_exit(0);
    } else if (argc > 1 && strcmp(argv[1], "thread") == 0) {
        pthread_create(&thread, NULL, count_signals, NULL);
    } else {
        count_signals(NULL);
    }
    pause();
}
