/* A second thread keeps to private memory, or with an argument `calls` or reads a `buffer`. */
#include <pthread.h>
#include <shmem.h>
#include <string.h>

static long counter;

struct job {
    const char *mode;
    long before, between, after;
};

static void *work(void *argument)
{
    struct job *const job = argument;
    if (strcmp(job->mode, "calls") == 0)
        shmem_long_atomic_inc(&counter, 0);
    job->between = strcmp(job->mode, "buffer") == 0 ? job->after : 1;
    return NULL;
}

int main(int argc, char **argv)
{
    int provided;
    pthread_t thread;
    struct job job = {.mode = argc > 1 ? argv[1] : ""};
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided);
    shmem_long_get_nbi(&job.before, &counter, 1, 0);
    shmem_long_get_nbi(&job.after, &counter, 1, 0);
    pthread_create(&thread, NULL, work, &job);
    pthread_join(thread, NULL);
    shmem_finalize();
    return job.between != 1;
}
