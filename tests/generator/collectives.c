/* Collectives on a team or an active set. Each is called as soon as this PE's source is ready. */
#include "tests/generator/generator.h"

struct call {
    struct episode *episode;
    const struct group *group;
    int *dest, *source;
    size_t count;
    long *psync; /* null on a team */
};

#define ACTIVE_SET(call) (call)->group->pes[0], (call)->group->log_stride, (call)->group->size

_Static_assert(sizeof(int) == 4, "the 32-bit routines move these");

/* Small enough that no sum overflows. */
static int element(const struct call *call, size_t rank, size_t index)
{
    return (int)(datum(call->episode, (int)rank, index) % 2000001) - 1000000;
}

/* Both buffers hold `copies` times the count, and `dest` has one more element, to stay zero. */
static void prepare(struct call *call, size_t copies)
{
    struct episode *const episode = call->episode;
    call->count = draw_count(episode, room(episode) / 3 / copies / sizeof(int));
    call->source = take(&episode->symmetric, call->count * copies * sizeof(int));
    call->dest = take(&episode->symmetric, (call->count * copies + 1) * sizeof(int));
    for (size_t i = 0; i < call->count * copies; i++)
        call->source[i] = element(call, (size_t)call->group->rank, i);
}

/* A source may be used again as soon as the call returns. */
static void spoil_source(const struct call *call)
{
    if (call->source != call->dest)
        memset(call->source, 0xee, call->count * sizeof(int));
}

static void broadcast(struct call *call)
{
    const int root = draw(call->episode, call->group->size);
    prepare(call, 1);
    if (call->psync)
        shmem_broadcast32(call->dest, call->source, call->count, root, ACTIVE_SET(call),
                          call->psync);
    else
        EXPECT_EQ(shmem_broadcast(call->group->team, call->dest, call->source, call->count, root),
                  0);
    spoil_source(call);
    const size_t received = call->psync && call->group->rank == root ? 0 : call->count;
    for (size_t i = 0; i <= call->count; i++)
        EXPECT_EQ(call->dest[i], i < received ? element(call, (size_t)root, i) : 0);
}

static size_t share_of(const struct call *call, size_t rank, bool fixed)
{
    return fixed ? call->count : datum(call->episode, (int)rank, 0) % (call->count + 1);
}

static void collect(struct call *call)
{
    const bool fixed = draw(call->episode, 2);
    prepare(call, (size_t)call->group->size);
    const size_t own = share_of(call, (size_t)call->group->rank, fixed);
    if (call->psync)
        (fixed ? shmem_fcollect32 : shmem_collect32)(call->dest, call->source, own,
                                                     ACTIVE_SET(call), call->psync);
    else
        EXPECT_EQ((fixed ? shmem_int_fcollect : shmem_int_collect)(call->group->team, call->dest,
                                                                   call->source, own),
                  0);
    spoil_source(call);
    const int *next = call->dest;
    for (size_t rank = 0; rank < (size_t)call->group->size; rank++)
        for (size_t i = 0; i < share_of(call, rank, fixed); i++)
            EXPECT_EQ(*next++, element(call, rank, i));
    EXPECT_EQ(*next, 0);
}

static void all_to_all(struct call *call)
{
    const size_t size = (size_t)call->group->size, rank = (size_t)call->group->rank;
    const int to = 1 + draw(call->episode, 2), from = 1 + draw(call->episode, 2);
    prepare(call, 2 * size);
    const size_t count = call->count;
    if (call->psync && to * from == 1)
        shmem_alltoall32(call->dest, call->source, count, ACTIVE_SET(call), call->psync);
    else if (call->psync)
        shmem_alltoalls32(call->dest, call->source, to, from, count, ACTIVE_SET(call), call->psync);
    else if (to * from == 1)
        EXPECT_EQ(shmem_alltoall(call->group->team, call->dest, call->source, count), 0);
    else
        EXPECT_EQ(shmem_alltoalls(call->group->team, call->dest, call->source, to, from, count), 0);
    spoil_source(call);
    for (size_t i = 0; i < 2 * size * count; i++) {
        const size_t slot = i / (size_t)to, index = (rank * count + slot % count) * (size_t)from;
        const bool sent = i % (size_t)to == 0 && slot < size * count;
        EXPECT_EQ(call->dest[i], sent ? element(call, slot / count, index) : 0);
    }
}

enum reduction {
    MAX,
    SUM,
    INSCAN,
    EXSCAN
};

static int reduced(const struct call *call, enum reduction reduction, size_t index)
{
    const int ranks =
        reduction <= SUM ? call->group->size : call->group->rank + (reduction == INSCAN);
    int result = reduction == MAX ? element(call, 0, index) : 0;
    for (size_t rank = 0; rank < (size_t)ranks; rank++) {
        const int value = element(call, rank, index);
        result = reduction != MAX ? result + value : value > result ? value : result;
    }
    return result;
}

static void reduce(struct call *call)
{
    static int (*const on_team[])(shmem_team_t, int *, const int *, size_t) = {
        shmem_int_max_reduce, shmem_int_sum_reduce, shmem_int_sum_inscan, shmem_int_sum_exscan};
    const enum reduction reduction = (enum reduction)draw(call->episode, call->psync ? 2 : 4);
    prepare(call, 1);
    int *const work = take(&call->episode->symmetric,
                           (call->count / 2 + SHMEM_REDUCE_MIN_WRKDATA_SIZE) * sizeof(int));
    if (draw(call->episode, 3) == 0) {
        call->dest = call->source;
        sync_group(call->group); /* every `dest` must be ready before any member calls */
    }
    if (call->psync)
        (reduction == MAX ? shmem_int_max_to_all : shmem_int_sum_to_all)(
            call->dest, call->source, (int)call->count, ACTIVE_SET(call), work, call->psync);
    else
        EXPECT_EQ(on_team[reduction](call->group->team, call->dest, call->source, call->count), 0);
    spoil_source(call);
    for (size_t i = 0; i < call->count; i++)
        EXPECT_EQ(call->dest[i], reduced(call, reduction, i));
}

void run_collective(struct episode *episode)
{
    static void (*const kinds[])(struct call * call) = {broadcast, collect, all_to_all, reduce};
    struct call call = {.episode = episode, .group = &episode->group};
    if (episode->group.psync)
        call.psync = take(&episode->symmetric, SHMEM_SYNC_SIZE * sizeof(long));
    kinds[draw(episode, sizeof kinds / sizeof *kinds)](&call);
    for (size_t i = 0; call.psync && i < SHMEM_SYNC_SIZE; i++)
        EXPECT_EQ(call.psync[i], SHMEM_SYNC_VALUE);
}
