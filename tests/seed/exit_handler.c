/* After shmem_global_exit no tool is hooked, but a thread that polls must still give up its turn.
 */
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/threads.h"

static int stop;
static pthread_t worker;

static void *poll_until_stopped(void *unused)
{
    while (!shmem_int_test(&stop, SHMEM_CMP_EQ, 1))
        continue;
    return unused;
}

static void stop_worker(void)
{
    usleep(1000);
    __atomic_store_n(&stop, 1, __ATOMIC_RELEASE);
    pthread_join(worker, NULL);
    puts("joined");
}

int main(void)
{
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &(int){0});
    worker = start_thread(poll_until_stopped, NULL);
    atexit(stop_worker);
    shmem_global_exit(0);
}
