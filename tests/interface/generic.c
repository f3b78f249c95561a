/* Generic names with the arguments that programs really pass. This is both C11 and C++. */
#include <shmem.h>

#include "tests/expect.h"

static shmem_ctx_t ctx = SHMEM_CTX_DEFAULT;
static shmem_team_t team = SHMEM_TEAM_WORLD;

static const short constants[2] = {7, 8};
static short shorts[2];
static double real;
static size_t counter;
static int32_t bits;
static long flag;
static uint64_t word;
static long psync[SHMEM_BARRIER_SYNC_SIZE];

int main(void)
{
    shmem_init();
    const int me = shmem_my_pe();
    const int pes = shmem_n_pes();
    const int right = (me + 1) % pes;

    /* An array, a pointer to const, and literals of another type than the target's. */
    shmem_put(shorts, constants, 2, right);
    EXPECT_EQ(shmem_g(&constants[1], right), 8);
    EXPECT_EQ(shmem_g(ctx, constants, right), 7);
    shmem_p(ctx, &real, 3, right);
    shmem_atomic_add(SHMEM_CTX_DEFAULT, &counter, 2, 0);
    shmem_atomic_or(&bits, 1 << me, 0);

    /* Each argument is evaluated once. */
    long *target = &flag;
    shmem_atomic_set(target++, 1, right);
    EXPECT(target == &flag + 1);
    shmem_wait_until(&flag, SHMEM_CMP_EQ, 1);

    shmem_signal_set(ctx, &word, 30, right);
    shmem_fence();
    shmem_signal_add(ctx, &word, 10, right);
    shmem_signal_add(&word, 2, right);

    shmem_quiet();
    EXPECT_EQ(shmem_sync(team), 0);
    EXPECT_EQ(shorts[1], 8);
    EXPECT_EQ(shmem_signal_fetch(&word), 42);
    EXPECT_REAL_EQ(real, 3);
    EXPECT_EQ(shmem_atomic_fetch(&counter, 0), 2 * pes);
    EXPECT_EQ(shmem_atomic_fetch(&bits, 0), (1 << pes) - 1);
    shmem_sync(0, 0, pes, psync);

    EXPECT_EQ(shmem_sum_reduce(team, &real, &real, 1), 0);
    EXPECT_REAL_EQ(real, 3 * pes);
    shmem_finalize();
    return 0;
}
