/* Atomics and locks, with every member at one member's variables. */
#include "tests/generator/generator.h"

enum {
    MOST_ROUNDS = 4
};

struct shared {
    uint64_t sum, bits;
    int tickets;
    uint8_t served[MOST_PES * MOST_ROUNDS];
};

static void add(const struct channel *channel, int way, uint64_t *sum, uint64_t value,
                uint64_t *spare, int pe)
{
    if (way == 0) {
        ON(channel, uint64_atomic_add, sum, value, pe);
    } else if (way == 1) {
        ON(channel, uint64_atomic_fetch_add, sum, value, pe);
    } else if (way == 2) {
        ON(channel, uint64_atomic_fetch_add_nbi, spare, sum, value, pe);
    } else {
        uint64_t seen = ON(channel, uint64_atomic_fetch, sum, pe), guess;
        do {
            guess = seen;
            seen = ON(channel, uint64_atomic_compare_swap, sum, guess, guess + value, pe);
        } while (seen != guess);
    }
}

/* Only this PE writes the word, so a fetch after a fence must bring what it put. */
static void read_back(struct episode *episode, const struct channel *channel, int pe)
{
    const int rank = episode->group.rank;
    uint32_t *const word = (uint32_t *)take(&episode->symmetric, MOST_PES * sizeof *word) + rank;
    uint32_t *const seen = take_local(episode, sizeof *seen);
    const uint32_t value = (uint32_t)datum(episode, rank, 0);
    ON(channel, uint32_p, word, value, pe);
    shmem_ctx_fence(channel->ctx);
    if (draw(episode, 2))
        ON(channel, uint32_atomic_fetch_nbi, seen, word, pe);
    else
        *seen = ON(channel, uint32_atomic_fetch, word, pe);
    shmem_ctx_fence(channel->ctx);
    ON(channel, uint32_p, word, ~value, pe);
    shmem_ctx_quiet(channel->ctx);
    EXPECT_EQ(*seen, value);
}

void run_atomics(struct episode *episode)
{
    const int rank = episode->group.rank, size = episode->group.size, home = draw(episode, size);
    const size_t rounds = 1 + (size_t)draw(episode, MOST_ROUNDS);
    const struct channel channel = open_channel(episode, false);
    const int pe = channel.pes[home];
    struct shared *const shared = take(&episode->symmetric, sizeof *shared);
    uint64_t *const spares = take_local(episode, rounds * sizeof *spares);
    if (draw(episode, 2))
        read_back(episode, &channel, pe);
    for (size_t round = 0; round < rounds; round++) {
        const uint64_t value = datum(episode, rank, round);
        add(&channel, (draw(episode, 4) + rank) % 4, &shared->sum, value, &spares[round], pe);
        ON(&channel, uint64_atomic_xor, &shared->bits, value, pe);
        const int ticket = ON(&channel, int_atomic_fetch_inc, &shared->tickets, pe);
        EXPECT_LE(ticket + 1, (size_t)size * rounds);
        ON(&channel, uint8_p, &shared->served[ticket], 1, pe);
    }
    settle(episode, &channel);
    if (rank != home)
        return;
    uint64_t sum = 0, bits = 0;
    for (size_t i = 0; i < (size_t)size * rounds; i++) {
        sum += datum(episode, (int)(i / rounds), i % rounds);
        bits ^= datum(episode, (int)(i / rounds), i % rounds);
        EXPECT_EQ(shared->served[i], 1);
    }
    EXPECT_EQ(shared->sum, sum);
    EXPECT_EQ(shared->bits, bits);
}

void run_lock(struct episode *episode)
{
    /* First, since a lock is the whole job's, and other teams may be in this episode too. */
    long *const lock = take(&episode->symmetric, sizeof *lock);
    int *const counter = take(&episode->symmetric, sizeof *counter);
    const int rank = episode->group.rank, size = episode->group.size;
    const int home = draw(episode, size), rounds = 1 + draw(episode, MOST_ROUNDS);
    const struct channel channel = open_channel(episode, false);
    for (int round = 0; round < rounds; round++) {
        if ((draw(episode, 3) + rank) % 3)
            shmem_set_lock(lock);
        else
            while (shmem_test_lock(lock))
                continue;
        const int seen = ON(&channel, int_g, counter, channel.pes[home]);
        ON(&channel, int_p, counter, seen + 1, channel.pes[home]);
        if (channel.ctx != SHMEM_CTX_DEFAULT)
            shmem_ctx_quiet(channel.ctx);
        shmem_clear_lock(lock);
    }
    sync_group(&episode->group);
    EXPECT_EQ(ON(&channel, int_g, counter, channel.pes[home]), size * rounds);
    close_channel(&channel);
}
