#include "tests/chip/posted/scenario.h"

enum {
    WORDS = 3
};

static uint64_t counter, flag, ack, data[WORDS], slots[NETWORK_MOST_PES];
static uint32_t lock;

/* No update is lost, each ticket is drawn once, and an atomic follows a fenced put. */
NAMED_CASE(atomics)
{
    for (int round = 0; round < ROUNDS; round++) {
        const uint64_t ticket = fetch_op(&counter, SIM_ADD, 1, 0);
        osh_atomic(CTX, &flag, &(uint64_t){UINT64_C(1) << ticket}, NULL, pes - 1, WORD | SIM_XOR);
        put(&slots[me], ticket + 1, right);
        osh_fence(CTX);
        uint64_t old;
        osh_atomic(CTX, &slots[me], (uint64_t[]){0, ticket + 1}, &old, right,
                   WORD | SIM_COMPARE_SWAP);
        EXPECT_EQ(old, ticket + 1);
    }
    osh_barrier_all();
    EXPECT_EQ(get(&counter, 0), ROUNDS * pes);
    EXPECT_EQ(get(&flag, pes - 1), (UINT64_C(1) << (ROUNDS * pes)) - 1);
}

/* A fetching atomic has happened when it returns. */
NAMED_CASE(fetched)
{
    for (uint64_t round = 1; round <= ROUNDS; round++) {
        EXPECT_EQ(fetch_op(&counter, SIM_SET, round, right), round - 1);
        EXPECT_EQ(get(&counter, right), round);
    }
}

/* Releasing a lock completes the holder's puts, even to a third PE. */
NAMED_CASE(locks)
{
    for (int round = 0; round < ROUNDS; round++) {
        if (round != 1 || osh_test_lock(&lock) != 0)
            osh_set_lock(&lock);
        put(&counter, get(&counter, pes - 1) + 1, pes - 1);
        osh_clear_lock(&lock);
    }
    osh_barrier_all();
    EXPECT_EQ(get(&counter, pes - 1), ROUNDS * pes);
    EXPECT_EQ(lock, 0);
}

/* Each PE holds one variable's lock on two PEs, and the lock on a PE guards the next one's counter.
 */
NAMED_CASE(placed_locks)
{
    const int low = me < right ? me : right, high = me < right ? right : me;
    for (int round = 0; round < ROUNDS; round++) {
        osh_set_lock_on(&lock, low);
        if (high != low && osh_test_lock_on(&lock, high) != 0)
            osh_set_lock_on(&lock, high);
        put(&counter, get(&counter, right) + 1, right);
        osh_quiet(CTX);
        put(&counter, get(&counter, (right + 1) % pes) + 1, (right + 1) % pes);
        osh_clear_lock_on(&lock, low);
        if (high != low)
            osh_clear_lock_on(&lock, high);
    }
    osh_barrier_all();
    EXPECT_EQ(counter, 2 * ROUNDS);
}

/* A PE writes to its right neighbour and tells its left one, which then reads what was written. */
static void tell_a_third(void (*write_and_complete)(uint64_t round))
{
    for (uint64_t round = 1; round <= ROUNDS; round++) {
        write_and_complete(round);
        put(&flag, round, left);
        wait_for(&flag, round);
        EXPECT_EQ(get(&data[WORDS - 1], (right + 1) % pes), round);
        put(&ack, round, right);
        wait_for(&ack, round);
    }
}

static void put_and_quiet(uint64_t round)
{
    osh_put(CTX, data, (uint64_t[WORDS]){round, round, round}, WORDS, right, WORD);
    if (round % 2)
        osh_quiet(CTX);
    else
        osh_quiet_pes(CTX, &right, 1);
}

NAMED_CASE(quiet)
{
    tell_a_third(put_and_quiet);
}

static void store_and_quiet(uint64_t round)
{
    network_write(right, &data[WORDS - 1], &round, sizeof round);
    osh_quiet(CTX);
}

/* The library never sees a store through a pointer; every later quiet and sync must cover it. */
NAMED_CASE(pointers)
{
    EXPECT(osh_pointer(SIM_TEAM_WORLD, data, right) != NULL);
    tell_a_third(store_and_quiet);
    network_write(right, &counter, &(uint64_t){7}, sizeof counter);
    osh_sync(&(struct osh_members){.team = SIM_TEAM_WORLD});
    EXPECT_EQ(counter, 7);
}

/* Data comes before its signal, and a quiet completes both. */
NAMED_CASE(signals)
{
    for (uint64_t round = 1; round <= ROUNDS; round++) {
        osh_put_signal(CTX, &slots[me], &round, 1, 0, WORD,
                       &(struct osh_signal){&counter, 1, OSH_SIGNAL_ADD});
        if (me == 0) {
            wait_for(&counter, round * (uint64_t)pes);
            for (int pe = 0; pe < pes; pe++)
                EXPECT_EQ(slots[pe], round);
        }
        osh_put_signal(CTX, data, (uint64_t[WORDS]){round, round, round}, WORDS, right, WORD,
                       &(struct osh_signal){&flag, round, OSH_SIGNAL_SET});
        osh_quiet(CTX);
        EXPECT_EQ(get(&flag, right), round);
        while (osh_signal_fetch(&flag) != round)
            network_yield();
        EXPECT_EQ(data[WORDS - 1], round);
        osh_barrier_all();
    }
}

static void fill(uint64_t *words, uint64_t value)
{
    for (int i = 0; i < WORDS; i++)
        words[i] = value;
}

static void start_put_and_quiet(uint64_t round)
{
    uint64_t source[WORDS];
    fill(source, round);
    osh_put_inline(CTX, data, source, WORDS, right, WORD | SIM_NONBLOCKING);
    if (round == 2) /* this drains, and so leaves the quiet nothing to do */
        fetch_op(&counter, SIM_ADD, 1, right);
    osh_quiet(CTX);
    fill(source, 0);
}

/* A quiet waits for a put to arrive, and neither a fenced put nor a signal overtakes it. */
NAMED_CASE(dma_puts)
{
    tell_a_third(start_put_and_quiet);
    for (uint64_t round = ROUNDS + 1; round <= 2 * (uint64_t)ROUNDS; round++) {
        uint64_t source[WORDS];
        fill(source, round);
        osh_barrier_all();
        if (round % 2) {
            osh_put_inline(CTX, data, source, WORDS, right, WORD | SIM_NONBLOCKING);
            osh_fence(CTX);
            put(&flag, round, right);
        } else {
            osh_put_signal(CTX, data, source, WORDS, right, WORD | SIM_NONBLOCKING,
                           &(struct osh_signal){&flag, round, OSH_SIGNAL_SET});
        }
        wait_for(&flag, round);
        EXPECT_EQ(data[WORDS - 1], round);
        osh_quiet(CTX);
    }
}

/* A quiet or a barrier waits for a get, and for a second one that found the channel busy. */
NAMED_CASE(dma_gets)
{
    for (uint64_t round = 1; round <= ROUNDS; round++) {
        uint64_t first[WORDS] = {0}, second[WORDS] = {0};
        fill(data, round);
        osh_barrier_all();
        osh_get_inline(CTX, first, data, WORDS, right, WORD | SIM_NONBLOCKING);
        osh_get(CTX, second, data, WORDS, left, WORD | SIM_NONBLOCKING);
        if (round % 2)
            osh_quiet(CTX);
        else
            osh_barrier_all();
        EXPECT_EQ(first[WORDS - 1], round);
        EXPECT_EQ(second[WORDS - 1], round);
        osh_barrier_all();
    }
}
