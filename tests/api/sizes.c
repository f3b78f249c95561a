/*
 * Transfers at every alignment, and collectives of seeded lengths on either side of any internal
 * chunk, back to back. Argument: the most elements.
 */
#include "tests/api/job.h"
#include "tests/random.h"

enum {
    SPAN = 64,
    ROUNDS = 12
};

static void every_alignment(void)
{
    static unsigned char remote[SPAN];
    unsigned char sent[SPAN], seen[SPAN], expected[SPAN] = {0};
    for (int trial = me; trial < 8 * 8 * 40; trial += pes) {
        const int to = trial & 7, from = trial >> 3 & 7, length = trial >> 6;
        for (int i = 0; i < SPAN; i++)
            sent[i] = (unsigned char)(trial + i);
        memcpy(expected + to, sent + from, length);
        shmem_putmem(remote + to, sent + from, length, right);
        shmem_quiet();
        shmem_getmem(seen, remote, SPAN, right);
        EXPECT_EQ(memcmp(seen, expected, SPAN), 0);
        shmem_getmem(seen + from, remote + to, length, right);
        EXPECT_EQ(memcmp(seen + from, sent + from, length), 0);
    }
}

static unsigned *source, *dests[2];

static unsigned element(int pe, unsigned index)
{
    return (pe + 1) * (index + 7);
}

static unsigned sum_over(int ranks, unsigned index)
{
    return ranks * (ranks + 1) / 2 * (index + 7);
}

/* No synchronization comes between the calls: each one frees the array that the last one filled. */
static void collectives(unsigned count, int root)
{
    shmem_team_t world = SHMEM_TEAM_WORLD;
    shmem_uint_sum_reduce(world, dests[0], source, count);
    for (unsigned i = 0; i < count; i++)
        EXPECT_EQ(dests[0][i], sum_over(pes, i));

    shmem_uint_fcollect(world, dests[1], source, count);
    for (int pe = 0; pe < pes; pe++)
        for (unsigned i = 0; i < count; i++)
            EXPECT_EQ(dests[1][pe * count + i], element(pe, i));

    shmem_uint_alltoall(world, dests[0], source, count);
    for (int pe = 0; pe < pes; pe++)
        for (unsigned i = 0; i < count; i++)
            EXPECT_EQ(dests[0][pe * count + i], element(pe, me * count + i));

    memcpy(dests[1], source, count * sizeof *source);
    shmem_sync_all();
    shmem_uint_sum_exscan(world, dests[1], dests[1], count);
    shmem_uint_broadcast(world, dests[0], source, count, root);
    for (unsigned i = 0; i < count; i++) {
        EXPECT_EQ(dests[1][i], sum_over(me, i));
        EXPECT_EQ(dests[0][i], element(root, i));
    }

    shmem_sync_all();
    shmem_uint_sum_reduce(world, dests[1], dests[1], count);
    shmem_uint_broadcast(world, dests[1], dests[1], count, root);
    for (unsigned i = 0; i < count; i++)
        EXPECT_EQ(dests[1][i], (pes - 1) * pes * (pes + 1) / 6 * (i + 7));
}

int main(int argc, char **argv)
{
    start_job();
    every_alignment();

    const unsigned most = argc > 1 ? atoi(argv[1]) : 20, room = most * pes;
    source = shmem_malloc(sizeof *source * 3 * room);
    EXPECT(source != NULL);
    dests[0] = source + room;
    dests[1] = dests[0] + room;
    for (unsigned i = 0; i < room; i++)
        source[i] = element(me, i);

    struct random random = {3};
    for (int round = 0; round < ROUNDS; round++) {
        const unsigned count = most - random_below(&random, most / 2);
        shmem_sync_all();
        collectives(count >> round, round % pes);
    }
    return finish_job();
}
