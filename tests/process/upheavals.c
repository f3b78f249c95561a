/* Threads that outlast their job or their main, and closed standard streams. The argument picks
 * one. */
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include "tests/api/job.h"

static const char *way;
static pthread_t thread;
static sem_t exiting;
static int never;

static bool is(const char *name)
{
    return strcmp(way, name) == 0;
}

static void handle_exit(void)
{
    sem_post(&exiting);
    if (is("joined"))
        pthread_join(thread, NULL);
    usleep(100000);
    shmem_barrier_all();
    puts("handled");
}

static void *call_during_exit(void *unused)
{
    sem_wait(&exiting);
    if (is("wait"))
        shmem_int_wait_until(&never, SHMEM_CMP_EQ, 1);
    else if (is("global_exit"))
        shmem_global_exit(9);
    else
        shmem_barrier_all();
    puts("passed");
    return unused;
}

static void exit_beside_thread(void)
{
    while (me != 0)
        pause();
    sem_init(&exiting, 0, 0);
    atexit(handle_exit);
    EXPECT_EQ(pthread_create(&thread, NULL, call_during_exit, NULL), 0);
    shmem_global_exit(9);
}

static void print_much(void)
{
    for (int line = 0; line < 4096; line++)
        fprintf(line % 2 ? stdout : stderr, "%255d\n", line);
    int *const counter = shmem_calloc(1, sizeof *counter);
    EXPECT_EQ(shmem_int_atomic_fetch_inc(counter, 0), 0);
}

int main(int argc, char **argv)
{
    EXPECT_EQ(argc, 2);
    way = argv[1];
    start_threaded_job();
    if (is("print"))
        print_much();
    else if (!is("pthread_exit"))
        exit_beside_thread();
    shmem_finalize();
    if (is("pthread_exit"))
        pthread_exit(NULL);
    return 0;
}
