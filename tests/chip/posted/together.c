#include "tests/chip/posted/scenario.h"

enum {
    WORDS = 13, /* more than two of a reduction's chunks */
    ROOM = NETWORK_MOST_PES * 2,
};

static const struct osh_members world = {.team = SIM_TEAM_WORLD};
static uint64_t source[ROOM], dest[ROOM], inbox[2], psync[OSH_SYNC_BYTES / sizeof(uint64_t)];

static void sum(void *restrict into, const void *restrict from, size_t bytes)
{
    for (size_t i = 0; i < bytes / sizeof(uint64_t); i++)
        ((uint64_t *)into)[i] += ((const uint64_t *)from)[i];
}

/* Back to back, on the world and on an active set of all the PEs. */
NAMED_CASE(barriers)
{
    const struct osh_members everyone = {.size = pes, .psync = psync, .is_active_set = true};
    for (uint64_t round = 1; round <= 3 * ROUNDS; round++) {
        put(&inbox[round % 2], round, left); /* which the first round does not signal */
        if (round <= ROUNDS)
            osh_barrier_all();
        else
            osh_barrier(&everyone);
        EXPECT_EQ(inbox[round % 2], round);
    }
}

static void expect_psync_restored(void)
{
    osh_barrier_all();
    for (size_t i = 0; i < sizeof psync / sizeof *psync; i++)
        EXPECT_EQ(psync[i], 0);
}

/* Runs `part` on all PEs but 0, which makes its barriers trees; and then on all. */
static void on_two_groups(void (*part)(const struct osh_members *members, int rank, int size))
{
    for (int start = 1; start >= 0; start--) {
        const struct osh_members members = {
            .start = start, .size = pes - start, .psync = psync, .is_active_set = true};
        if (me >= start)
            part(&members, me - start, pes - start);
        expect_psync_restored();
    }
}

static void barrier_rounds(const struct osh_members *members, int rank, int size)
{
    for (uint64_t round = 1; round <= 2 * (uint64_t)ROUNDS; round++) {
        put(&inbox[round % 2], round, members->start + (rank + 1) % size);
        osh_barrier(members);
        EXPECT_EQ(inbox[round % 2], round);
    }
}

NAMED_CASE(tree_barriers)
{
    on_two_groups(barrier_rounds);
}

/* From each root in turn. Another member writes the root's source just before. */
static void broadcast_rounds(const struct osh_members *members, int rank, int size)
{
    for (int root = 0; root < size; root++) {
        const uint64_t value = 100 * (uint64_t)size + root;
        if (rank == (root + 2) % size)
            put(&source[WORDS - 1], value, members->start + root);
        osh_broadcast(members, dest, source, WORDS, root, WORD);
        if (rank != root)
            EXPECT_EQ(dest[WORDS - 1], value);
    }
}

NAMED_CASE(broadcasts)
{
    on_two_groups(broadcast_rounds);
}

/* Neither commutative nor associative, so that it shows any order but the ranks'. */
static void append(void *restrict into, const void *restrict from, size_t bytes)
{
    for (size_t i = 0; i < bytes / sizeof(uint64_t); i++)
        ((uint64_t *)into)[i] = 31 * ((uint64_t *)into)[i] + ((const uint64_t *)from)[i];
}

/* Integers and reals, in place and not. Each member's source is written by the one before it. */
static void reduction_rounds(const struct osh_members *members, int rank, int size)
{
    for (uint64_t round = 0; round < 4; round++) {
        const bool real = round & 1;
        uint64_t *const result = round & 2 ? source : dest;
        const int next = (rank + 1) % size;
        osh_barrier(members);
        for (int i = 0; i < WORDS; i++)
            put(&source[i], round + 10 * (uint64_t)next + i, members->start + next);
        osh_reduce(members, result, source, WORDS, real ? append : sum,
                   sizeof(uint64_t) | (real ? SIM_REAL : SIM_UNSIGNED) | SIM_ADD);
        for (int i = 0; i < WORDS; i++) {
            uint64_t expected = 0;
            for (int from = 0; from < size; from++)
                expected = (real ? 31 : 1) * expected + round + 10 * (uint64_t)from + i;
            EXPECT_EQ(result[i], expected);
        }
    }
}

NAMED_CASE(reductions)
{
    on_two_groups(reduction_rounds);
}

/* Each result is read, and its buffers are used again, as soon as the call returns. */
static void exchange(const struct osh_members *members, int rank, int size)
{
    const uint64_t ranks = (uint64_t)size * (size - 1) / 2;
    for (int i = 0; i < ROOM; i++)
        source[i] = 100 * (uint64_t)rank + i;

    osh_broadcast(members, dest, source, WORDS, size - 1, WORD);
    if (members->team || rank != size - 1)
        EXPECT_EQ(dest[WORDS - 1], 100 * (size - 1) + WORDS - 1);

    osh_alltoall(members, dest, source, 1, 1, 1, WORD);
    for (int from = 0; from < size; from++)
        EXPECT_EQ(dest[from], 100 * from + rank);

    osh_fcollect(members, dest, source, 2, WORD);
    for (int from = 0; from < size; from++)
        EXPECT_EQ(dest[2 * from + 1], 100 * from + 1);

    osh_collect(members, dest, source, (size_t)rank % 2, WORD);
    for (int from = 1; from < size; from += 2)
        EXPECT_EQ(dest[from / 2], 100 * from);

    osh_scan(members, dest, source, WORDS, sum, WORD | SIM_ADD | SIM_EXCLUSIVE);
    EXPECT_EQ(dest[WORDS - 1], 100 * rank * (rank - 1) / 2 + rank * (WORDS - 1));

    osh_reduce(members, source, source, WORDS, sum, WORD | SIM_ADD);
    for (int i = 0; i < WORDS; i++)
        EXPECT_EQ(source[i], 100 * ranks + (uint64_t)size * i);
}

NAMED_CASE(collectives)
{
    exchange(&world, me, pes);
    const struct osh_members even = {
        .log_stride = 1, .size = (pes + 1) / 2, .psync = psync, .is_active_set = true};
    if (me % 2 == 0)
        exchange(&even, me / 2, even.size);
}

/* Rows and columns work at the same time, and a backward team then takes over a freed slot. */
NAMED_CASE(teams)
{
    osh_team teams[2];
    EXPECT_EQ(osh_team_split_2d(SIM_TEAM_WORLD, 3, (int[]){0, 0}, teams), 0);
    for (int axis = 0; axis < 2; axis++) {
        exchange(&(struct osh_members){.team = teams[axis]}, osh_team_my_pe(teams[axis]),
                 osh_team_pe_count(teams[axis]));
        osh_team_destroy(teams[axis]);
    }
    EXPECT_EQ(osh_team_split(SIM_TEAM_WORLD, pes - 1, -1, pes, 0, teams), 0);
    exchange(&(struct osh_members){.team = teams[0]}, pes - 1 - me, pes);
}
