/* Usage: programs SCENARIO. Built twice, with its globals in either order. PE 1 runs the second. */
#include "tests/api/job.h"

#ifdef SECOND
static long limit = 1, inbox = 2;
#else
static long inbox = 2, limit = 1;
#endif
static uint64_t signal_word;
static long lock, psync[SHMEM_BARRIER_SYNC_SIZE];
static const long constant = 3;

static void use_what_is_symmetric(long *block, bool mixed)
{
    if (me == 0) {
        shmem_long_put(block, &limit, 1, 1);
        shmem_long_put(&inbox, &limit, 0, 1);
        shmem_long_p(&inbox, 7, 2);
        EXPECT(shmem_ptr(block, 1) && shmem_ptr(&inbox, 2) && shmem_addr_accessible(block, 1));
        EXPECT_EQ(shmem_ptr(&inbox, 1) == NULL, mixed);
        EXPECT_EQ(shmem_ptr(&constant, 1) == NULL, mixed);
        EXPECT_EQ(shmem_addr_accessible(&inbox, 1), !mixed);
        EXPECT(shmem_addr_accessible(&inbox, 2));
    }
    shmem_barrier_all();
    EXPECT_EQ(*block, me == 1);
    EXPECT_EQ(inbox, me == 2 ? 7 : 2);
    shmem_long_sum_reduce(SHMEM_TEAM_WORLD, block + 1, block, 1);
    EXPECT_EQ(block[1], 1);
    shmem_team_t alike;
    shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 2, 2, NULL, 0, &alike);
    if (alike != SHMEM_TEAM_INVALID) {
        shmem_long_sum_reduce(alike, &inbox, &limit, 1);
        EXPECT_EQ(inbox, 2);
    }
}

static void reach_global(const char *scenario, long *block)
{
    if (strcmp(scenario, "put") == 0)
        shmem_long_p(&inbox, 7, 1);
    else if (strcmp(scenario, "get") == 0)
        shmem_long_get(block, &inbox, 1, 1);
    else if (strcmp(scenario, "constant") == 0)
        shmem_long_g(&constant, 1);
    else if (strcmp(scenario, "atomic") == 0)
        shmem_long_atomic_inc(&inbox, 1);
    else if (strcmp(scenario, "signal") == 0)
        shmem_long_put_signal(block, &limit, 1, &signal_word, 1, SHMEM_SIGNAL_SET, 1);
    else if (strcmp(scenario, "signal-only") == 0)
        shmem_signal_set(&signal_word, 1, 1);
    else if (strcmp(scenario, "lock") == 0)
        shmem_set_lock(&lock);
    else if (strcmp(scenario, "reduce") == 0)
        shmem_long_sum_reduce(SHMEM_TEAM_WORLD, block, &inbox, 1);
    else
        shmem_barrier(0, 0, 2, psync);
}

int main(int argc, char **argv)
{
    EXPECT_EQ(argc, 2);
    start_job();
    long *const block = shmem_calloc(2, sizeof *block);
    if (strcmp(argv[1], "mixed") == 0 || strcmp(argv[1], "alike") == 0)
        use_what_is_symmetric(block, strcmp(argv[1], "mixed") == 0);
    else if (me == 0)
        reach_global(argv[1], block);
    else
        shmem_long_wait_until(block + 1, SHMEM_CMP_EQ, 1);
    return finish_job();
}
