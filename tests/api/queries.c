/* Set-up, queries, contexts, pointers, empty transfers and the deprecated spellings. */
#include "tests/api/job.h"

static int global;

static void expect_initialized(bool expected)
{
    int initialized = -1;
    shmem_query_initialized(&initialized);
    EXPECT_EQ(initialized != 0, expected);
}

static void library(void)
{
    int major, minor, level = -1;
    char name[SHMEM_MAX_NAME_LEN];
    shmem_info_get_version(&major, &minor);
    EXPECT_EQ(major * 10 + minor, 16);
    shmem_info_get_name(name);
    EXPECT_STR_EQ(name, SHMEM_VENDOR_STRING);
    shmem_query_thread(&level);
    EXPECT(level >= SHMEM_THREAD_SINGLE && level <= SHMEM_THREAD_MULTIPLE);
    shmem_pcontrol(1);
    for (int pe = -1; pe <= pes; pe++)
        EXPECT_EQ(shmem_pe_accessible(pe), pe >= 0 && pe < pes);
    EXPECT_EQ(shmem_team_n_pes(SHMEM_TEAM_SHARED), pes);
}

static void pointer_reaches(int *object)
{
    EXPECT_EQ(shmem_addr_accessible(object, right), 1);
    int *there = shmem_ptr(object, right), *own = shmem_ptr(object, me);
    EXPECT(there && own);
    *there = 100 + me;
    shmem_barrier_all();
    EXPECT_EQ(*object, 100 + left);
    EXPECT_EQ(*own, 100 + left);
    EXPECT(shmem_team_ptr(SHMEM_TEAM_INVALID, object, 0) == NULL);
}

static void constants_are_symmetric(void)
{
    static const short squares[] = {0, 1, 4, 9, 16};
    short copy[2];
    shmem_short_iget(copy, squares + 1, 1, 3, 2, right);
    EXPECT_EQ(copy[0] + copy[1], 17);
    EXPECT_EQ(shmem_short_g(&squares[3], left), 9);
}

static void contexts(void)
{
    const long options[] = {0, SHMEM_CTX_PRIVATE, SHMEM_CTX_SERIALIZED | SHMEM_CTX_NOSTORE};
    const shmem_ctx_session_config_t config = {.total_ops = 1};
    static int counter;
    shmem_team_t team;
    for (int i = 0; i < 3; i++) {
        EXPECT_EQ(shmem_ctx_create(options[i], &ctx), 0);
        EXPECT(shmem_ctx_get_team(ctx, &team) == 0 && team == SHMEM_TEAM_WORLD);
        shmem_ctx_session_start(ctx, SHMEM_CTX_SESSION_BATCH, &config, SHMEM_CTX_SESSION_TOTAL_OPS);
        shmem_ctx_int_atomic_inc(ctx, &counter, right);
        shmem_ctx_session_stop(ctx);
        shmem_ctx_destroy(ctx); /* completes the increment */
    }
    shmem_sync_all();
    EXPECT_EQ(counter, 3);

    EXPECT(shmem_team_create_ctx(SHMEM_TEAM_INVALID, 0, &ctx) != 0 && ctx == SHMEM_CTX_INVALID);
    EXPECT(shmem_ctx_get_team(ctx, &team) != 0 && team == SHMEM_TEAM_INVALID);
    shmem_ctx_fence(ctx);
    shmem_ctx_quiet(ctx);
    shmem_ctx_destroy(ctx);
}

static void nothing_needs_no_address(void)
{
    static long words[SHMEM_SYNC_SIZE];
    shmem_int_put(NULL, NULL, 0, right);
    shmem_int_get_nbi(NULL, NULL, 0, right);
    shmem_int_iput(NULL, NULL, 3, 1, 0, right);
    shmem_int_ibget(NULL, NULL, 3, 3, 2, 0, right);
    shmem_pe_quiet(NULL, 0);
    EXPECT_EQ(shmem_int_test_all(NULL, 0, NULL, SHMEM_CMP_EQ, 1), 1);
    EXPECT_EQ(shmem_int_wait_until_any(NULL, 0, NULL, SHMEM_CMP_EQ, 1), SIZE_MAX);
    EXPECT_EQ(shmem_int_broadcast(SHMEM_TEAM_WORLD, NULL, NULL, 0, 0), 0);
    EXPECT_EQ(shmem_int_collect(SHMEM_TEAM_WORLD, NULL, NULL, 0), 0);
    EXPECT_EQ(shmem_int_alltoall(SHMEM_TEAM_WORLD, NULL, NULL, 0), 0);
    EXPECT_EQ(shmem_int_sum_reduce(SHMEM_TEAM_WORLD, NULL, NULL, 0), 0);
    shmem_fcollect64(NULL, NULL, 0, 0, 0, pes, words);
}

static void old_names(void)
{
    EXPECT_EQ(_my_pe(), me);
    EXPECT_EQ(_num_pes(), pes);
    long *aligned = shmemalign(64, sizeof(long)), *grown = shmalloc(sizeof(long));
    EXPECT_EQ((uintptr_t)aligned % 64, 0);
    *aligned = 0;
    *grown = 7;
    grown = shrealloc(grown, 100);
    shmem_long_atomic_set(aligned, *grown, right);
    shmem_wait(aligned, 0);
    (shmem_wait_until)(aligned, SHMEM_CMP_EQ, 7);
    shfree(aligned);
    shfree(grown);
}

int main(void)
{
    expect_initialized(false);
    start_job();
    library();
    pointer_reaches(&global);
    pointer_reaches(shmem_malloc(sizeof(int)));
    constants_are_symmetric();
    contexts();
    nothing_needs_no_address();
    old_names();

    shmem_init();
    shmem_finalize();
    expect_initialized(true);
    pointer_reaches(&global);
    shmem_finalize();
    expect_initialized(false);

    start_job();
    pointer_reaches(shmem_malloc(sizeof(int)));
    return finish_job();
}
