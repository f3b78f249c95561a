/* The groups on which the collectives are tested. */
#ifndef TESTS_API_GROUP_H
#define TESTS_API_GROUP_H

#include "tests/api/job.h"

static struct {
    shmem_team_t team; /* SHMEM_TEAM_INVALID for an active set */
    int start, stride, size, rank;
} group;

_Static_assert(SHMEM_SYNC_VALUE == 0, "these start out ready");
static long sync_words[SHMEM_SYNC_SIZE], barrier_words[SHMEM_BARRIER_SYNC_SIZE];

#define ACTIVE_SET group.start, group.stride >> 1, group.size

static inline int member(int rank)
{
    return group.start + rank * group.stride;
}

/* Also makes dest and sync_words free for the next collective. */
static inline void sync_group(void)
{
    if (group.team != SHMEM_TEAM_INVALID)
        EXPECT_EQ(shmem_team_sync(group.team), 0);
    else
        shmem_barrier(ACTIVE_SET, barrier_words);
}

static inline void on_group(void (*test)(void), bool as_team, int start, int stride, int size)
{
    group.team = SHMEM_TEAM_INVALID;
    group.start = start;
    group.stride = stride;
    group.size = size;
    if (as_team)
        EXPECT_EQ(
            shmem_team_split_strided(SHMEM_TEAM_WORLD, start, stride, size, NULL, 0, &group.team),
            0);
    for (group.rank = 0; group.rank < size; group.rank++)
        if (member(group.rank) == me)
            test();
    shmem_team_destroy(group.team);
    shmem_barrier_all();
    for (int i = 0; i < SHMEM_SYNC_SIZE; i++)
        EXPECT_EQ(sync_words[i], SHMEM_SYNC_VALUE);
    shmem_barrier_all();
}

/* Everyone with typed calls; then every other PE, backwards, with generic ones. */
static inline void on_teams(void (*test)(void))
{
    generic = false;
    on_group(test, true, 0, 1, pes);
    generic = true;
    on_group(test, true, pes - 1, -2, (pes + 1) / 2);
}

static inline void on_active_sets(void (*test)(void))
{
    generic = false;
    on_group(test, false, 0, 1, pes);
    if (pes > 1)
        on_group(test, false, 1, 2, pes / 2);
}

#endif
