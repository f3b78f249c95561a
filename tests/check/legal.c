/* What may look wrong and is not. Every scenario must end in silence. */
#include <signal.h>
#include <sys/time.h>

#include "scenario.h"
#include "tests/threads.h"
#include "tests/timer.h"

enum {
    LONGER_THAN_A_DEADLOCK_TAKES_US = 700000
};

static long dest[64], source[64], psync[2][SHMEM_SYNC_SIZE], flag;
static const long primes[4] = {2, 3, 5, 7};

SCENARIO(barriers_pair_with_each_other)
{
    for (int round = 0; round < 4; round++) {
        shmem_init();
        const int form = (me + round) % 4;
        if (form == 0)
            shmem_barrier_all();
        else if (form == 1)
            shmem_sync_all();
        else if (form == 2)
            shmem_team_sync(SHMEM_TEAM_WORLD);
        else
            shmem_finalize();
        /* Those that have not finalized do so now, against a barrier in the others. */
        if (form == 3)
            shmem_barrier_all();
        else
            shmem_finalize();
    }
}

SCENARIO(some_questions_may_come_before_init)
{
    int answer, minor;
    char name[SHMEM_MAX_NAME_LEN];
    shmem_query_thread(&answer);
    shmem_query_initialized(&answer);
    shmem_info_get_version(&answer, &minor);
    shmem_info_get_name(name);
}

SCENARIO(call_sites_differ)
{
    source[0] = 1;
    if (me % 2)
        shmem_long_sum_reduce(SHMEM_TEAM_WORLD, dest, source, 1);
    else
        shmem_sum_reduce(SHMEM_TEAM_WORLD, &dest[0], &source[0], 1);
    EXPECT_EQ(dest[0], pes);
}

SCENARIO(groups_do_different_things_at_once)
{
    shmem_team_t row, column;
    shmem_team_split_2d(SHMEM_TEAM_WORLD, 2, NULL, 0, &row, NULL, 0, &column);
    for (size_t round = 1; round < 20; round++) {
        shmem_long_broadcast(column, dest, source, round + (size_t)me % 2, 0);
        shmem_team_sync(row);
        if (me % 2)
            shmem_barrier(1, 1, pes / 2, psync[0]);
        else
            shmem_fcollect64(dest, source, 1, 0, 1, (pes + 1) / 2, psync[0]);
    }
    shmem_team_destroy(row);
    shmem_team_destroy(column);
}

SCENARIO(collect_counts_differ)
{
    const size_t total = (size_t)(pes * (pes - 1) / 2);
    long *all = shmem_malloc(total * sizeof(long));
    source[0] = me;
    shmem_long_collect(SHMEM_TEAM_WORLD, all, me ? source : NULL, (size_t)me);
    EXPECT_EQ(all[total - (size_t)(pes - 1)], pes - 1);
    shmem_barrier_all();
    shmem_collect64(all, me ? primes : NULL, me > 0, 0, 0, pes, psync[0]);
    EXPECT_EQ(all[pes - 2], 2);
    EXPECT_EQ(psync[0][0], SHMEM_SYNC_VALUE);
    shmem_free(all);
}

SCENARIO(empty_allocations_are_not_collective)
{
    if (me == 0) {
        EXPECT(shmem_malloc(0) == NULL);
        EXPECT(shmem_calloc(0, 8) == NULL && shmem_calloc(8, 0) == NULL);
        EXPECT(shmem_align(64, 0) == NULL && shmem_realloc(NULL, 0) == NULL);
        shmem_free(NULL);
    }
    shmem_barrier_all();
}

SCENARIO(psync_serves_back_to_back)
{
    for (int round = 0; round < 200; round++)
        shmem_barrier(0, 0, pes, psync[0]);
    shmem_barrier_all();
    for (size_t i = 0; i < SHMEM_SYNC_SIZE; i++)
        EXPECT_EQ(psync[0][i], SHMEM_SYNC_VALUE);
}

SCENARIO(length_zero_needs_no_pointers)
{
    long on_stack[1] = {0}, *any = opaque(me % 2 ? on_stack : NULL);
    static uint64_t arrived;
    shmem_putmem(any, any, 0, right);
    shmem_long_get_nbi(any, any, 0, right);
    shmem_long_iput(any, any, 2, 2, 0, right);
    shmem_long_ibget(any, any, 2, 2, 0, 3, right);
    shmem_long_ibput(any, any, 2, 2, 2, 0, right);
    shmem_putmem_signal(any, any, 0, &arrived, 1, SHMEM_SIGNAL_ADD, right);
    shmem_long_wait_until_all(any, 0, NULL, SHMEM_CMP_EQ, 1);
    shmem_long_test_any_vector(any, 0, NULL, SHMEM_CMP_EQ, any);
    shmem_pe_quiet(NULL, 0);
    shmem_long_broadcast(SHMEM_TEAM_WORLD, any, any, 0, 0);
    shmem_long_collect(SHMEM_TEAM_WORLD, any, any, 0);
    shmem_long_fcollect(SHMEM_TEAM_WORLD, any, any, 0);
    shmem_long_alltoalls(SHMEM_TEAM_WORLD, any, any, 1, 1, 0);
    shmem_long_sum_reduce(SHMEM_TEAM_WORLD, any, any, 0);
}

SCENARIO(transfers_reach_the_last_byte)
{
    char *text = shmem_malloc(13);
    long *row = shmem_calloc(7, sizeof(long));
    long *wide = shmem_calloc(2 * (size_t)pes - 1, sizeof(long));
    shmem_ctx_t ctx;
    shmem_ctx_create(0, &ctx);
    shmem_ctx_putmem(ctx, text + 1, (char *)source + 3, 12, right);
    shmem_ctx_long_iput(ctx, row, source, 3, 1, 3, right);
    shmem_ctx_long_ibget(ctx, dest, row, 3, 4, 3, 2, right);
    shmem_ctx_long_iget(ctx, dest, row + 6, 1000, 1000, 1, right);
    shmem_ctx_destroy(ctx);
    shmem_long_alltoalls(SHMEM_TEAM_WORLD, wide, source, 2, 1, 1);
}

SCENARIO(collectives_work_in_place)
{
    dest[0] = 1;
    shmem_long_sum_reduce(SHMEM_TEAM_WORLD, dest, dest, 4);
    shmem_long_sum_inscan(SHMEM_TEAM_WORLD, dest, dest, 4);
    shmem_long_broadcast(SHMEM_TEAM_WORLD, dest, dest, 4, pes - 1);
    EXPECT_EQ(dest[0], pes * pes);
}

SCENARIO(strided_buffers_may_interleave)
{
    shmem_long_alltoalls(SHMEM_TEAM_WORLD, dest, dest + 1, 2, 2, 1);
}

SCENARIO(constants_are_symmetric)
{
    EXPECT_EQ(shmem_long_g(&primes[3], right), 7);
    EXPECT_EQ(shmem_long_atomic_fetch(&primes[2], right), 5);
    shmem_long_broadcast(SHMEM_TEAM_WORLD, dest, primes, 4, 0);
    EXPECT_EQ(dest[1], 3);
    shmem_long_fcollect(SHMEM_TEAM_WORLD, dest, primes, 1);
    EXPECT_EQ(dest[pes - 1], 2);
}

SCENARIO(invalid_handles_where_they_are_allowed)
{
    shmem_team_t team;
    shmem_ctx_t ctx;
    shmem_ctx_quiet(SHMEM_CTX_INVALID);
    shmem_ctx_fence(SHMEM_CTX_INVALID);
    shmem_ctx_destroy(SHMEM_CTX_INVALID);
    shmem_team_destroy(SHMEM_TEAM_INVALID);
    EXPECT(shmem_ctx_get_team(SHMEM_CTX_INVALID, &team) != 0);
    EXPECT(shmem_team_create_ctx(SHMEM_TEAM_INVALID, 0, &ctx) != 0);
    EXPECT_EQ(shmem_team_my_pe(SHMEM_TEAM_INVALID), -1);
    EXPECT_EQ(shmem_team_translate_pe(SHMEM_TEAM_WORLD, 0, SHMEM_TEAM_INVALID), -1);
    EXPECT(shmem_team_ptr(SHMEM_TEAM_INVALID, dest, 0) == NULL);
    EXPECT(shmem_team_split_strided(SHMEM_TEAM_INVALID, 0, 1, 1, NULL, 0, &team) != 0);
    EXPECT(shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, pes + 1, NULL, 0, &team) != 0);
    EXPECT(!shmem_pe_accessible(pes) && !shmem_addr_accessible(&team, 0));
    EXPECT(shmem_ptr(&team, right) == NULL);
}

SCENARIO(blocks_keep_their_names)
{
    char *block = shmem_malloc(8), name[SHMEMX_MAX_NAME_LEN], endless[2 * sizeof name] = "";
    shmemx_get_name(block, name);
    EXPECT_STR_EQ(name, "");
    EXPECT_EQ(shmemx_set_name(block, "halo"), 0);
    EXPECT(shmemx_set_name(dest, "global") != 0 && shmemx_get_name(block + 8, name) != 0);
    shmem_malloc(8);
    block = shmem_realloc(block, 1 << 20);
    shmemx_get_name(block + 100, name);
    EXPECT_STR_EQ(name, "halo");
    memset(endless, 'x', sizeof endless - 1);
    shmemx_set_name(block, endless);
    shmemx_get_name(block, name);
    EXPECT_EQ(strlen(name), sizeof name - 1);
}

SCENARIO(a_pe_may_leave_without_finalize)
{
    flag = 40 + me;
    shmem_barrier_all();
    if (me == 0)
        exit(0);
    usleep(50000);
    EXPECT_EQ(shmem_long_g(&flag, 0), 40);
}

SCENARIO(a_sleeping_pe_is_no_deadlock)
{
    if (me == 0)
        usleep(LONGER_THAN_A_DEADLOCK_TAKES_US);
    shmem_barrier_all();
}

static void *raise_flag_later(void *unused)
{
    usleep(LONGER_THAN_A_DEADLOCK_TAKES_US);
    flag = 1;
    return unused;
}

SCENARIO(a_sleeping_thread_is_no_deadlock)
{
    if (me == 0) {
        const pthread_t thread = start_thread(raise_flag_later, NULL);
        shmem_long_wait_until(&flag, SHMEM_CMP_EQ, 1);
        pthread_join(thread, NULL);
    }
}

static void raise_flag(int signal_number)
{
    flag = signal_number;
}

SCENARIO(a_pending_alarm_is_no_deadlock)
{
    const struct itimerval soon = {.it_value.tv_usec = LONGER_THAN_A_DEADLOCK_TAKES_US};
    if (me == 0) {
        signal(SIGALRM, raise_flag);
        setitimer(ITIMER_REAL, &soon, NULL);
        shmem_long_wait_until(&flag, SHMEM_CMP_EQ, SIGALRM);
    }
}

SCENARIO(a_running_timer_is_no_deadlock)
{
    if (me == 0) {
        signal(SIGRTMAX, raise_flag);
        start_timer(CLOCK_MONOTONIC, SIGEV_SIGNAL, SIGRTMAX,
                    LONGER_THAN_A_DEADLOCK_TAKES_US / 1000);
        shmem_long_wait_until(&flag, SHMEM_CMP_EQ, SIGRTMAX);
    }
}

/* The store notifies nobody, so the waiter sleeps on while everybody else waits for it. */
SCENARIO(a_plain_store_is_no_deadlock)
{
    if (me == 0) {
        usleep(50000);
        *(long *)shmem_ptr(&flag, pes - 1) = 1;
    }
    if (me == pes - 1)
        shmem_long_wait_until(&flag, SHMEM_CMP_EQ, 1);
}

static shmem_team_t twins[2];

static void *reduce_in_own_team(void *team)
{
    const ptrdiff_t index = (shmem_team_t *)team - twins;
    for (int round = 0; round < 200; round++)
        shmem_long_max_reduce(twins[index], &dest[index], &source[index], 1);
    return NULL;
}

SCENARIO(threads_meet_in_teams_of_their_own)
{
    for (int i = 0; i < 2; i++)
        shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, pes, NULL, 0, &twins[i]);
    const pthread_t thread = start_thread(reduce_in_own_team, &twins[1]);
    reduce_in_own_team(&twins[0]);
    pthread_join(thread, NULL);
}
