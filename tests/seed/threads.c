/*
 * Threads that use the library, and print what depends on their order. The first argument picks how
 * they wait for each other. With "no_fence" they have a bug.
 */
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

#include "tests/api/job.h"

enum {
    THREADS = 3,
    ROUNDS = 4
};

static const char *manner;
static long tickets, data[THREADS], flags[THREADS];
static volatile int turn;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static pthread_barrier_t barrier;
static pthread_spinlock_t spin_lock;
static sem_t semaphore;

static bool is(const char *name)
{
    return strcmp(manner, name) == 0;
}

static void take_ticket(int thread)
{
    printf("PE %d, thread %d: ticket %ld\n", me, thread, shmem_long_atomic_fetch_inc(&tickets, 0));
}

/* A handler that blocks every signal, and comes to the loop's poll point. */
static __attribute__((noinline)) void await_turn(int own_turn)
{
    while (turn < own_turn)
        continue;
}

static void look_at_turn(int number)
{
    await_turn(-number);
}

static void play_round(int thread, int round)
{
    const int own_turn = round * THREADS + thread;
    if (is("mutex") || is("main_exits")) {
        pthread_mutex_lock(&mutex);
        take_ticket(thread);
        pthread_mutex_unlock(&mutex);
    } else if (is("condition")) {
        pthread_mutex_lock(&mutex);
        while (turn != own_turn)
            pthread_cond_wait(&condition, &mutex);
        take_ticket(thread);
        turn++;
        pthread_cond_broadcast(&condition);
        pthread_mutex_unlock(&mutex);
    } else if (is("semaphore")) {
        EXPECT_EQ(sem_timedwait(&semaphore, &(struct timespec){time(NULL) + 1000, 0}), 0);
        take_ticket(thread);
        sem_post(&semaphore);
    } else if (is("spin_lock") || is("masks_itself")) {
        pthread_spin_lock(&spin_lock);
        take_ticket(thread);
        pthread_spin_unlock(&spin_lock);
    } else if (is("flag") || is("handler")) {
        await_turn(own_turn);
        if (is("handler"))
            raise(SIGUSR1);
        take_ticket(thread);
        turn++;
    } else if (is("c11_waits")) {
        while (turn != own_turn)
            if (round % 2)
                thrd_yield();
            else
                EXPECT_EQ(thrd_sleep(&(struct timespec){0, 100000}, NULL), 0);
        take_ticket(thread);
        turn++;
    } else if (is("sleep")) {
        usleep(100 * (unsigned)(THREADS - thread));
        take_ticket(thread);
    } else {
        take_ticket(thread);
        pthread_barrier_wait(&barrier);
    }
}

static void *play(void *argument)
{
    const int thread = (int)(intptr_t)argument;
    sigset_t all;
    sigfillset(&all);
    if (is("masks_itself") && thread > 0)
        EXPECT_EQ((thread % 2 ? pthread_sigmask : sigprocmask)(SIG_BLOCK, &all, NULL), 0);
    for (int round = 0; round < ROUNDS; round++)
        play_round(thread, round);
    shmem_long_p(&data[thread], 42, right);
    if (!is("no_fence"))
        shmem_fence();
    shmem_long_p(&flags[thread], 1, right);
    shmem_long_wait_until(&flags[thread], SHMEM_CMP_EQ, 1);
    EXPECT_EQ(data[thread], 42);
    return NULL;
}

static int play_in_c11(void *argument)
{
    return play(argument) ? 1 : 7;
}

static void *nap_for_ever(void *unused)
{
    for (;;)
        usleep(1000);
    return unused;
}

static void run_threads(void)
{
    pthread_t threads[THREADS] = {0};
    thrd_t c11_threads[THREADS] = {0};
    int result;
    for (intptr_t i = 0; i < THREADS; i++)
        EXPECT(is("c11") ? thrd_create(&c11_threads[i], play_in_c11, (void *)i) == thrd_success
                         : pthread_create(&threads[i], NULL, play, (void *)i) == 0);
    if (is("main_exits"))
        pthread_exit(NULL);
    for (size_t i = 0; i < THREADS; i++)
        EXPECT(is("c11") ? thrd_join(c11_threads[i], &result) == thrd_success && result == 7
                         : pthread_join(threads[i], NULL) == 0);
}

int main(int argc, char **argv)
{
    sigset_t all;
    pthread_t sleeper = {0};
    EXPECT_EQ(argc, 2);
    manner = argv[1];
    start_threaded_job();
    pthread_barrier_init(&barrier, NULL, THREADS);
    pthread_spin_init(&spin_lock, PTHREAD_PROCESS_PRIVATE);
    sem_init(&semaphore, 0, 1);
    sigfillset(&all);
    if (is("masked"))
        pthread_sigmask(SIG_BLOCK, &all, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = look_at_turn, .sa_mask = all}, NULL);
    if (is("main_exits"))
        atexit(shmem_finalize);
    if (is("cancel"))
        EXPECT_EQ(pthread_create(&sleeper, NULL, nap_for_ever, NULL), 0);
    run_threads();
    if (is("cancel"))
        EXPECT(pthread_cancel(sleeper) == 0 && pthread_join(sleeper, NULL) == 0);
    return finish_job();
}
