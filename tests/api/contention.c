/* No update is lost when every PE works on the same words. Argument: the rounds. */
#include "tests/api/job.h"

static int rounds = 50;

static void tickets(void)
{
    static long long counter, sum_of_tickets, swapped, sum_of_swaps;
    static int halves[2];
    long long drawn = 0, received = 0;
    for (int i = 0; i < rounds; i++) {
        const long long ticket = shmem_longlong_atomic_fetch_inc(&counter, 0);
        drawn += ticket;
        received += shmem_longlong_atomic_swap(&swapped, ticket, pes - 1);
        shmem_int_atomic_add(&halves[i & 1], 3, 0);
    }
    shmem_longlong_atomic_add(&sum_of_tickets, drawn, 0);
    shmem_longlong_atomic_add(&sum_of_swaps, received, 0);
    shmem_barrier_all();

    const long long count = (long long)rounds * pes, sum = count * (count - 1) / 2;
    EXPECT_EQ(shmem_longlong_g(&counter, 0), count);
    EXPECT_EQ(shmem_longlong_g(&sum_of_tickets, 0), sum);
    EXPECT_EQ(shmem_longlong_g(&sum_of_swaps, 0) + shmem_longlong_g(&swapped, pes - 1), sum);
    EXPECT_EQ(shmem_int_g(&halves[0], 0) + shmem_int_g(&halves[1], 0), 3 * count);
}

static void compare_and_swap(void)
{
    static int counter;
    for (int done = 0, guess = 0; done < rounds;) {
        const int seen = shmem_int_atomic_compare_swap(&counter, guess, guess + 1, 0);
        done += seen == guess;
        guess = seen + (seen == guess);
    }
    shmem_barrier_all();
    EXPECT_EQ(shmem_int_g(&counter, 0), rounds * pes);
}

/* Each PE owns one bit in each half of a word, and must find them as it left them. */
static void own_bits(void)
{
    static uint64_t word;
    const uint64_t mine = UINT64_C(0x100000001) << me;
    for (int i = 0; i < rounds; i++) {
        EXPECT_EQ(shmem_uint64_atomic_fetch_or(&word, mine, 0) & mine, 0);
        const uint64_t seen = shmem_uint64_atomic_fetch(&word, 0);
        EXPECT_EQ(seen >> 32, (uint32_t)seen);
        const uint64_t before = i & 1 ? shmem_uint64_atomic_fetch_and(&word, ~mine, 0)
                                      : shmem_uint64_atomic_fetch_xor(&word, mine, 0);
        EXPECT_EQ(before & mine, mine);
    }
}

static void signals(void)
{
    static uint64_t signal;
    static int latest[MOST_PES];
    for (int i = 1; i <= rounds; i++) {
        shmem_int_put_signal(&latest[me], &i, 1, &signal, 1, SHMEM_SIGNAL_ADD, 0);
        shmem_fence();
    }
    if (me != 0)
        return;
    shmem_signal_wait_until(&signal, SHMEM_CMP_EQ, (uint64_t)rounds * pes);
    for (int pe = 0; pe < pes; pe++)
        EXPECT_EQ(latest[pe], rounds);
}

static void locks(void)
{
    static long lock[2];
    static int guarded[2];
    const int turns = rounds / 10;
    for (int i = 0; i < 2 * turns; i++) {
        const int which = (i + me) & 1, home = which ? pes - 1 : 0;
        if (i & 2 || shmem_test_lock(&lock[which]) != 0)
            shmem_set_lock(&lock[which]);
        shmem_int_p(&guarded[which], shmem_int_g(&guarded[which], home) + 1, home);
        shmem_clear_lock(&lock[which]);
    }
    shmem_barrier_all();
    EXPECT_EQ(shmem_int_g(&guarded[0], 0), turns * pes);
    EXPECT_EQ(shmem_int_g(&guarded[1], pes - 1), turns * pes);

    if (me == 0)
        EXPECT_EQ(shmem_test_lock(lock), 0);
    shmem_barrier_all();
    if (me != 0)
        EXPECT_EQ(shmem_test_lock(lock), 1);
    shmem_barrier_all();
    if (me == 0)
        shmem_clear_lock(lock);
}

int main(int argc, char **argv)
{
    start_job();
    rounds = argc > 1 ? atoi(argv[1]) : rounds;
    tickets();
    compare_and_swap();
    own_bits();
    signals();
    locks();
    return finish_job();
}
