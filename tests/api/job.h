/* Who is who in a job, and for the API tests the forms in which a routine can be called. */
#ifndef TESTS_API_JOB_H
#define TESTS_API_JOB_H

#include <shmem.h>
#include <stdint.h>

#include "tests/expect.h"

enum {
    MOST_PES = 16
};

static int me, pes, left, right;

static inline void find_own_place(void)
{
    me = shmem_my_pe();
    pes = shmem_n_pes();
    left = me == 0 ? pes - 1 : me - 1;
    right = me == pes - 1 ? 0 : me + 1;
}

static inline void start_job(void)
{
    shmem_init();
    find_own_place();
    EXPECT_LE(pes, MOST_PES);
}

static inline void start_threaded_job(void)
{
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &(int){0});
    find_own_place();
}

static inline int finish_job(void)
{
    shmem_finalize();
    return 0;
}

/* Bits that differ for each PE and index, in every byte. */
static inline uint64_t pattern(int pe, int index)
{
    return (uint64_t)(pe * 1000 + index + 1) * UINT64_C(0x9e3779b97f4a7c15);
}

/* The world, numbered backwards: a routine that ignores its team reaches the wrong PE. */
static inline shmem_team_t reversed_world(void)
{
    const shmem_team_config_t config = {.num_contexts = 1};
    shmem_team_t team;
    EXPECT_EQ(shmem_team_split_strided(SHMEM_TEAM_WORLD, pes - 1, -1, pes, &config,
                                       SHMEM_TEAM_NUM_CONTEXTS, &team),
              0);
    return team;
}

/* The form in use: typed or generic, on the default context or on one of the reversed world. */
static bool generic;
static bool with_ctx;
static shmem_ctx_t ctx;

static inline int target(int world_pe)
{
    return with_ctx ? pes - 1 - world_pe : world_pe;
}

static inline void settle(void)
{
    shmem_ctx_quiet(ctx);
    shmem_barrier_all();
}

static inline void in_each_form(void (*test)(void))
{
    shmem_team_t team = reversed_world();
    shmem_ctx_t team_ctx;
    EXPECT_EQ(shmem_team_create_ctx(team, 0, &team_ctx), 0);
    for (int form = 0; form < 4; form++) {
        with_ctx = form & 1;
        generic = form & 2;
        ctx = with_ctx ? team_ctx : SHMEM_CTX_DEFAULT;
        test();
    }
    shmem_ctx_destroy(team_ctx);
    shmem_team_destroy(team);
}

#endif
