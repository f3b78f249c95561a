/* Broadcast, collect, fcollect, alltoall and alltoalls, on teams or, if sized, on active sets. */
#include "tests/api/element.h"
#include "tests/api/group.h"

#define CELLS (6 * MOST_PES + 1)
#define UNTOUCHED ((TYPE)42)

#undef COLLECTIVE
#if SETS & SIZED
#define COLLECTIVE(verb, ...) TYPED(verb, )(dest, source, __VA_ARGS__, ACTIVE_SET, sync_words)
#else
#define COLLECTIVE(verb, ...) EXPECT_EQ(CALL(verb, group.team, dest, source, __VA_ARGS__), 0)
#endif

static TYPE source[CELLS];
static TYPE dest[CELLS];
static TYPE expected[CELLS];

static void reset(void)
{
    for (int i = 0; i < CELLS; i++) {
        source[i] = value(me, i);
        dest[i] = expected[i] = UNTOUCHED;
    }
    sync_group();
}

/* Spoils source at once, which is allowed as soon as the call has returned. */
static void expect_dest(int line)
{
    memset(source, 0, sizeof source);
    for (int i = 0; i < CELLS; i++)
        expect_same(__FILE__, line, dest[i], expected[i]);
    reset();
}

static void broadcast_from(int root, int count)
{
    COLLECTIVE(broadcast, count, root);
    if (group.rank != root || !(SETS & SIZED))
        for (int i = 0; i < count; i++)
            expected[i] = value(member(root), i);
    expect_dest(__LINE__);
}

static void gathers(void)
{
    COLLECTIVE(fcollect, 3);
    for (int rank = 0; rank < group.size; rank++)
        for (int i = 0; i < 3; i++)
            expected[rank * 3 + i] = value(member(rank), i);
    expect_dest(__LINE__);

    COLLECTIVE(collect, (group.rank + 2) & 3);
    for (int rank = 0, at = 0; rank < group.size; rank++)
        for (int i = 0; i < ((rank + 2) & 3); i++)
            expected[at++] = value(member(rank), i);
    expect_dest(__LINE__);
}

static void expect_exchange(int dest_stride, int source_stride, int count)
{
    for (int rank = 0; rank < group.size; rank++)
        for (int i = 0; i < count; i++)
            expected[(rank * count + i) * dest_stride] =
                value(member(rank), (group.rank * count + i) * source_stride);
    expect_dest(__LINE__);
}

static void collectives(void)
{
    reset();
    broadcast_from(0, 1);
    broadcast_from(group.size - 1, CELLS - 1);
    broadcast_from(group.size / 2, 5);
    gathers();
    COLLECTIVE(alltoall, 5);
    expect_exchange(1, 1, 5);
    COLLECTIVE(alltoalls, 3, 2, 2);
    expect_exchange(3, 2, 2);
}

int main(void)
{
    start_job();
    (SETS & SIZED ? on_active_sets : on_teams)(collectives);
    return finish_job();
}
