/* A second thread that keeps to private memory, or with an argument calls the library. */
#include <pthread.h>
#include <shmem.h>

static long counter;

static void *work(void *argument)
{
    if (++*(int *)argument > 2)
        shmem_long_atomic_inc(&counter, 0);
    return NULL;
}

int main(int argc, char **argv)
{
    (void)argv;
    int provided;
    pthread_t thread;
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided);
    pthread_create(&thread, NULL, work, &argc);
    pthread_join(thread, NULL);
    shmem_finalize();
    return 0;
}
