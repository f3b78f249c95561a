/* Fence, quiet, signals and synchronization order what they promise to, round after round. */
#include "tests/api/job.h"

enum {
    ROUNDS = 12,
    WORDS = 16
};

static int inbox[WORDS], outbox[WORDS];
static int round_number;
static uint64_t signal;

static void send(int pe)
{
    for (int i = 0; i < WORDS; i++)
        outbox[i] = round_number + i;
    shmem_ctx_int_put_nbi(ctx, inbox, outbox, WORDS, target(pe));
}

static void expect_arrived(int pe)
{
    int seen[WORDS];
    shmem_int_get(seen, inbox, WORDS, pe);
    for (int i = 0; i < WORDS; i++)
        EXPECT_EQ(seen[i], round_number + i);
    settle();
    round_number++;
}

static void fence_then_signal(void)
{
    send(right);
    with_ctx ? shmem_ctx_fence(ctx) : shmem_fence();
    with_ctx ? shmem_ctx_signal_set(ctx, &signal, round_number, target(right))
             : shmem_signal_set(&signal, round_number, right);
    while (shmem_signal_fetch(&signal) != (uint64_t)round_number)
        ;
    expect_arrived(me);
}

/* The news goes to a third PE, which only a quiet can order. */
static void quiet_then_tell(void)
{
    const int pe = target(right);
    send(right);
    if (round_number & 1)
        with_ctx ? shmem_ctx_quiet(ctx) : shmem_quiet();
    else
        with_ctx ? shmem_ctx_pe_quiet(ctx, &pe, 1) : shmem_pe_quiet(&pe, 1);
    with_ctx ? shmem_ctx_signal_add(ctx, &signal, 1, target(left))
             : shmem_signal_add(&signal, 1, left);
    shmem_signal_wait_until(&signal, SHMEM_CMP_EQ, round_number);
    expect_arrived((me + 2) % pes);
}

static void quiet_then_sync(void)
{
    static long words[SHMEM_BARRIER_SYNC_SIZE];
    send(right);
    shmem_ctx_quiet(ctx);
    if (with_ctx)
        generic ? shmem_sync(0, 0, pes, words) : shmem_barrier(0, 0, pes, words);
    else if (generic)
        shmem_sync(SHMEM_TEAM_WORLD);
    else
        shmem_sync_all();
    expect_arrived(me);
}

static void orderings(void)
{
    for (int i = 0; i < ROUNDS; i++) {
        fence_then_signal();
        quiet_then_tell();
        quiet_then_sync();
    }
}

/* One pSync serves barriers back to back, and nobody leaves one before all have come. */
static void barriers_hold(void)
{
    static long words[SHMEM_BARRIER_SYNC_SIZE];
    static int arrivals;
    for (int i = 1; i <= 4 * ROUNDS; i++) {
        shmem_int_atomic_inc(&arrivals, 0);
        shmem_barrier(0, 0, pes, words);
        const int seen = shmem_int_atomic_fetch(&arrivals, 0);
        EXPECT_LE(i * pes, seen);
        EXPECT_LE(seen, (i + 1) * pes - 1);
    }
}

int main(void)
{
    start_job();
    round_number = 1;
    in_each_form(orderings);
    barriers_hold();
    return finish_job();
}
