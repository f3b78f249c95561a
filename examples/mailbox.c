/*
 * Each PE sends batches of numbers to a mailbox on its right neighbour, which counts them. As
 * aggregation libraries do, it polls its flags with volatile loads. docs/races.md hunts a bug in
 * it.
 */
#include <shmem.h>
#include <stdio.h>

enum {
    BINS = 8,
    BATCH = 4 * BINS,
    ROUNDS = 5
};

static long mailbox[BATCH], counts[BINS];
static volatile long arrived, consumed;

static void notify(volatile long *flag, long round, int pe)
{
    shmem_long_p((long *)flag, round, pe);
}

static void await(const volatile long *flag, long round)
{
    while (*flag < round)
        continue;
}

static void send_batch(const long *batch, long round, int to)
{
    await(&consumed, round - 1);
    shmem_long_put(mailbox, batch, BATCH, to);
    shmem_fence();
    notify(&arrived, round, to);
}

static void count_batch(long round, int from)
{
    await(&arrived, round);
    for (int i = 0; i < BATCH; i++)
        counts[mailbox[i]]++;
    notify(&consumed, round, from);
}

int main(void)
{
    shmem_init();
    const int me = shmem_my_pe(), pes = shmem_n_pes();

    for (long round = 1; round <= ROUNDS; round++) {
        long batch[BATCH];
        for (int i = 0; i < BATCH; i++)
            batch[i] = (me + round + i) % BINS;
        send_batch(batch, round, (me + 1) % pes);
        count_batch(round, (me + pes - 1) % pes);
    }

    int wrong = 0;
    for (int bin = 0; bin < BINS; bin++)
        wrong += counts[bin] != ROUNDS * BATCH / BINS;
    if (me == 0 || wrong)
        printf("PE %d: %d bins wrong\n", me, wrong);
    shmem_finalize();
    return wrong != 0;
}
