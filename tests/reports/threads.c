/* Deadlocks with threads that are blocked outside the library, and programs that only look so. */
#include <semaphore.h>
#include <signal.h>
#include <sys/time.h>
#include <time.h>

#include "tests/check/scenario.h"
#include "tests/threads.h"

enum {
    LONG_US = 900 * 1000 /* several times what it takes to prove a deadlock */
};

static int flag, squares[64];
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static sem_t semaphore;

static void in_thread(void *(*function)(void *))
{
    if (me == 0)
        pthread_join(start_thread(function, NULL), NULL); // join
    shmem_barrier_all();                                  // barrier
}

SCENARIO(idle_workers)
{
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < 64; i++)
        squares[i] = i * i;
    if (me == 1)
        shmem_int_wait_until(&flag, SHMEM_CMP_EQ, squares[1]); // after
}

static void *await_flag(void *unused)
{
    shmem_int_wait_until(&flag, SHMEM_CMP_EQ, 1); // wait
    return unused;
}

SCENARIO(join_of_a_waiter)
{
    in_thread(await_flag);
}

static void *await_flag_while_cancelled(void *unused)
{
    shmem_int_wait_until(&flag, SHMEM_CMP_EQ, 0); /* the first check reads the program's file */
    pthread_cancel(pthread_self());
    return await_flag(unused);
}

SCENARIO(join_of_a_cancelled_waiter)
{
    in_thread(await_flag_while_cancelled);
}

SCENARIO(condition_alone)
{
    pthread_mutex_lock(&mutex);
    while (!flag)
        pthread_cond_wait(&condition, &mutex); // condition
}

static void *await_time(void *unused)
{
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec++;
    pthread_mutex_lock(&mutex);
    pthread_cond_timedwait(&condition, &mutex, &limit);
    return unused;
}

SCENARIO(legal_timed_condition)
{
    in_thread(await_time);
}

static void post(int number)
{
    (void)number;
    sem_post(&semaphore);
}

SCENARIO(legal_post_by_a_signal)
{
    sem_init(&semaphore, 0, 0);
    signal(SIGALRM, post);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = LONG_US}, NULL);
    while (sem_wait(&semaphore) != 0)
        continue;
}

/* Each look finds both threads blocked, or nearly, but they take turns in between. */
static void *take_turns(void *own)
{
    const time_t end = time(NULL) + 2;
    pthread_mutex_lock(&mutex);
    while (flag >= 0) {
        flag = time(NULL) < end ? !own : -1;
        pthread_cond_signal(&condition);
        while (flag == !own)
            pthread_cond_wait(&condition, &mutex);
    }
    pthread_mutex_unlock(&mutex);
    return NULL;
}

SCENARIO(legal_turns)
{
    if (me == 0) {
        const pthread_t thread = start_thread(take_turns, &flag);
        take_turns(NULL);
        pthread_join(thread, NULL);
    }
}

static void *sleep_long(void *unused)
{
    usleep(LONG_US);
    return unused;
}

SCENARIO(legal_join_of_a_sleeper)
{
    in_thread(sleep_long);
}
