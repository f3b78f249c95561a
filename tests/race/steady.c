/* Loops that never call quiet or a barrier must not make the detector grow. */
#include <sys/resource.h>

#include "tests/api/job.h"

enum {
    SLOTS = 4,
    ROUNDS = 2000,
    SLACK_KB = 128 /* a leak of one record a round is four times as much */
};

static long slots[SLOTS], table[SLOTS], answered, counter, tally;
static uint64_t sent;

static long used_kb(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

static void stream(long from, long to)
{
    static const long payload = 7;
    for (long round = from; round < to; round++) {
        shmem_long_wait_until(&answered, SHMEM_CMP_GT, round - SLOTS);
        shmem_long_put_signal_nbi(&slots[round % SLOTS], &payload, 1, &sent, 1, SHMEM_SIGNAL_ADD,
                                  right);
        if (round % 3 == 0)
            shmem_fence();
        shmem_signal_wait_until(&sent, SHMEM_CMP_GT, (uint64_t)round);
        EXPECT_EQ(slots[round % SLOTS], payload);
        shmem_long_atomic_inc(&answered, left);
        shmem_long_atomic_inc(&tally, 0);
        shmem_long_atomic_fetch_inc(&counter, 0);
        EXPECT_EQ(shmem_long_g(&table[round % SLOTS], right), 0);
    }
}

int main(void)
{
    start_job();
    used_kb();
    stream(0, ROUNDS);
    const long before = used_kb();
    stream(ROUNDS, 10 * ROUNDS);
    EXPECT_LE(used_kb(), before + SLACK_KB);
    return finish_job();
}
