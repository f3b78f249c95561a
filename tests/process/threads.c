/* SHMEM_THREAD_MULTIPLE: threads communicate at once, and one that blocks holds up no other. */
#include <pthread.h>

#include "tests/api/job.h"

enum {
    THREADS = 4,
    ROUNDS = 500
};

static long counter, tokens[THREADS], shares[THREADS], sums[THREADS];
static shmem_team_t teams[THREADS];

static void *work(void *argument)
{
    const long id = (long)argument;
    for (int round = 0; round < ROUNDS; round++) {
        shmem_ctx_t own;
        EXPECT_EQ(shmem_ctx_create(SHMEM_CTX_PRIVATE, &own), 0);
        shmem_ctx_long_atomic_inc(round & 1 ? own : SHMEM_CTX_DEFAULT, &counter, right);
        shmem_ctx_destroy(own);
    }

    for (long lap = 1; lap <= 50; lap++) {
        if (me == 0)
            shmem_long_atomic_set(&tokens[id], lap, right);
        shmem_long_wait_until(&tokens[id], SHMEM_CMP_EQ, lap);
        if (me != 0)
            shmem_long_atomic_set(&tokens[id], lap, right);

        shmem_team_t inner;
        EXPECT_EQ(shmem_team_split_strided(teams[id], 0, 1, pes, NULL, 0, &inner), 0);
        shares[id] = id * lap + me;
        shmem_team_sync(inner);
        shmem_long_sum_reduce(inner, &sums[id], &shares[id], 1);
        EXPECT_EQ(sums[id], id * lap * pes + pes * (pes - 1) / 2);
        shmem_team_destroy(inner);
    }
    return NULL;
}

int main(void)
{
    int level;
    EXPECT_EQ(shmem_init_thread(SHMEM_THREAD_MULTIPLE, &level), 0);
    EXPECT_EQ(level, SHMEM_THREAD_MULTIPLE);
    start_job();

    pthread_t threads[THREADS];
    for (int id = 0; id < THREADS; id++)
        teams[id] = reversed_world();
    for (long id = 0; id < THREADS; id++)
        EXPECT_EQ(pthread_create(&threads[id], NULL, work, (void *)id), 0);
    shmem_long_wait_until(&counter, SHMEM_CMP_EQ, THREADS * ROUNDS);
    shmem_barrier_all();
    for (int id = 0; id < THREADS; id++)
        EXPECT_EQ(pthread_join(threads[id], NULL), 0);

    shmem_finalize();
    return finish_job();
}
