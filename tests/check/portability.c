/* What works here and fails on other libraries. Each scenario named legal_ is another's twin. */
#include "scenario.h"
#include "tests/threads.h"

static long sync_a[SHMEM_SYNC_SIZE], sync_b[SHMEM_SYNC_SIZE];
static long part[20], total[20], work[11];
static long flag;

#define SUM(count, work, sync) shmem_long_sum_to_all(total, part, count, 0, 0, pes, work, sync)

SCENARIO(psync_not_set)
{
    long *const sync = shmem_calloc(SHMEM_SYNC_SIZE, sizeof *sync); // made
    sync[SHMEM_SYNC_SIZE - 1] = -1;
    shmem_barrier_all();
    for (int round = 0; round < 3; round++)
        shmem_barrier(0, 0, pes, sync); // here
}

SCENARIO(psync_short)
{
    static long sync[SHMEM_SYNC_SIZE - 1];
    shmem_barrier(0, 0, pes, sync); // here
}

SCENARIO(psync_reused)
{
    shmem_broadcast64(total, part, 1, 0, 0, 0, pes, sync_a); // first
    shmem_quiet();
    SUM(1, work, sync_a); // here
}

SCENARIO(psync_reused_after_its_barrier)
{
    shmem_barrier(0, 0, pes, sync_a); // first
    SUM(1, work, sync_a);             // here
}

SCENARIO(pwrk_short)
{
    SUM(20, work + 1, sync_a); // here
}

SCENARIO(pwrk_below_least)
{
    static long one;
    SUM(1, &one, sync_a); // here
}

SCENARIO(legal_work_arrays)
{
    for (int round = 0; round < 10; round++)
        SUM(20, work, round % 2 ? sync_b : sync_a);
    shmem_barrier_all();
    SUM(1, work, sync_b);
    shmem_barrier(0, 0, pes, sync_a);
    shmem_barrier(0, 0, pes, sync_a);
    shmem_barrier(me, 0, 1, sync_b);
    shmem_long_sum_to_all(total, part, 1, me, 0, 1, work, sync_b);
}

/* The library sees only the first half of this barrier. */
SCENARIO(legal_reuse_after_own_barrier)
{
    SUM(1, work, sync_a);
    for (int pe = 0; pe < pes; pe++)
        shmem_long_atomic_inc(&flag, pe);
    shmem_quiet();
    while (*(volatile long *)&flag < pes)
        sched_yield();
    SUM(1, work, sync_a);
}

static void *put(void *unused)
{
    shmem_long_p(&flag, 1, shmem_my_pe()); // put
    return unused;
}

static void *ask(void *unused)
{
    EXPECT_EQ(shmem_n_pes(), shmem_team_n_pes(SHMEM_TEAM_WORLD));
    return unused;
}

static void *finalize(void *unused)
{
    shmem_finalize(); // last
    return unused;
}

static void in_thread(void *(*function)(void *))
{
    pthread_join(start_thread(function, NULL), NULL);
}

/* Starts again at that level, with a first transfer that opens the fast paths. */
static void restart(int level)
{
    int provided;
    shmem_finalize();
    shmem_init_thread(level, &provided); // init
    shmem_long_p(&flag, 0, me);
}

SCENARIO(second_thread_when_funneled)
{
    restart(SHMEM_THREAD_FUNNELED);
    in_thread(put);
    in_thread(put);
}

static void *wait_for_flag(void *unused)
{
    shmem_long_wait_until(&flag, SHMEM_CMP_EQ, 1); // put
    return unused;
}

SCENARIO(two_at_once_when_serialized)
{
    restart(SHMEM_THREAD_SERIALIZED);
    start_thread(wait_for_flag, NULL);
    in_thread(wait_for_flag);
}

SCENARIO(finalize_in_another_thread)
{
    restart(SHMEM_THREAD_MULTIPLE);
    in_thread(finalize);
    shmem_init();
}

SCENARIO(legal_threads)
{
    restart(SHMEM_THREAD_SINGLE);
    in_thread(ask);
    for (int level = SHMEM_THREAD_SERIALIZED; level <= SHMEM_THREAD_MULTIPLE; level++) {
        restart(level);
        in_thread(put);
        put(NULL);
        in_thread(put);
    }
}

/* Run with --no-shmem-ptr. */
SCENARIO(as_across_a_network)
{
    for (int pe = 0; pe < pes; pe++) {
        EXPECT(shmem_ptr(&flag, pe) == (pe == me ? &flag : NULL));
        EXPECT(shmem_addr_accessible(&flag, pe));
    }
    EXPECT_EQ(shmem_team_n_pes(SHMEM_TEAM_SHARED), 1);
    EXPECT_EQ(shmem_team_translate_pe(SHMEM_TEAM_SHARED, 0, SHMEM_TEAM_WORLD), me);
    shmem_ctx_t ctx;
    EXPECT_EQ(shmem_team_create_ctx(SHMEM_TEAM_SHARED, 0, &ctx), 0);
    shmem_ctx_long_p(ctx, part, me + 1, 0);
    shmem_ctx_destroy(ctx);
    shmem_long_sum_reduce(SHMEM_TEAM_SHARED, total, part, 1);
    EXPECT_EQ(total[0], me + 1);
}
