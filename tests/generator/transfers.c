/* Puts, gets and signals, of every shape. */
#include "tests/generator/generator.h"

enum way {
    BYTES,
    BYTES_NBI,
    WORDS,
    WORDS_NBI,
    ONE_BY_ONE,
    STRIDED,
    BLOCKS,
    WAYS
};

/* `count` runs of `run` elements, which start a stride apart. */
struct shape {
    enum way way;
    size_t size, count, run, dest_stride, source_stride;
    size_t dest_skew, source_skew; /* bytes, to spoil the alignment */
    size_t bytes;                  /* of a buffer that holds either side */
};

static struct shape draw_shape(struct episode *episode)
{
    struct shape shape = {.way = (enum way)draw(episode, WAYS), .size = 4, .run = 1};
    if (shape.way <= BYTES_NBI) {
        shape.size = 1;
        shape.dest_skew = (size_t)draw(episode, 8);
        shape.source_skew = (size_t)draw(episode, 8);
    }
    if (shape.way == BLOCKS)
        shape.run += (size_t)draw(episode, 3);
    shape.dest_stride = shape.run + (shape.way >= STRIDED ? (size_t)draw(episode, 3) : 0);
    shape.source_stride = shape.run + (shape.way >= STRIDED ? (size_t)draw(episode, 3) : 0);
    const size_t widest = (shape.run + 2) * shape.size;
    shape.count = draw_count(episode, shape.way == ONE_BY_ONE ? 24 : room(episode) / 3 / widest);
    shape.bytes = shape.count * widest + 8;
    return shape;
}

static void fill(const struct episode *episode, uint8_t *source, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        source[i] = (uint8_t)datum(episode, episode->group.rank, i);
}

/* The gaps and both ends must still be zero. */
static void expect_shape(const struct episode *episode, const struct shape *shape,
                         const uint8_t *dest, int sender)
{
    const size_t step = shape->dest_stride * shape->size;
    for (size_t i = 0; i < shape->bytes; i++) {
        const size_t run = (i - shape->dest_skew) / step, within = (i - shape->dest_skew) % step;
        const size_t from = shape->source_skew + run * shape->source_stride * shape->size + within;
        const bool sent =
            i >= shape->dest_skew && run < shape->count && within < shape->run * shape->size;
        EXPECT_EQ(dest[i], sent ? (uint8_t)datum(episode, sender, from) : 0);
    }
}

static void put(const struct channel *channel, const struct shape *shape, void *dest,
                const void *source, int pe)
{
    const ptrdiff_t to = (ptrdiff_t)shape->dest_stride, from = (ptrdiff_t)shape->source_stride;
    if (shape->way == BYTES)
        ON(channel, putmem, dest, source, shape->count, pe);
    else if (shape->way == BYTES_NBI)
        ON(channel, putmem_nbi, dest, source, shape->count, pe);
    else if (shape->way == WORDS)
        ON(channel, put32, dest, source, shape->count, pe);
    else if (shape->way == WORDS_NBI)
        ON(channel, uint32_put_nbi, dest, source, shape->count, pe);
    else if (shape->way == STRIDED)
        ON(channel, uint32_iput, dest, source, to, from, shape->count, pe);
    else if (shape->way == BLOCKS)
        ON(channel, ibput32, dest, source, to, from, shape->run, shape->count, pe);
    for (size_t i = 0; shape->way == ONE_BY_ONE && i < shape->count; i++)
        ON(channel, uint32_p, (uint32_t *)dest + i, ((const uint32_t *)source)[i], pe);
}

static void get(const struct channel *channel, const struct shape *shape, void *dest,
                const void *source, int pe)
{
    const ptrdiff_t to = (ptrdiff_t)shape->dest_stride, from = (ptrdiff_t)shape->source_stride;
    if (shape->way == BYTES)
        ON(channel, getmem, dest, source, shape->count, pe);
    else if (shape->way == BYTES_NBI)
        ON(channel, getmem_nbi, dest, source, shape->count, pe);
    else if (shape->way == WORDS)
        ON(channel, get32, dest, source, shape->count, pe);
    else if (shape->way == WORDS_NBI)
        ON(channel, uint32_get_nbi, dest, source, shape->count, pe);
    else if (shape->way == STRIDED)
        ON(channel, uint32_iget, dest, source, to, from, shape->count, pe);
    else if (shape->way == BLOCKS)
        ON(channel, ibget32, dest, source, to, from, shape->run, shape->count, pe);
    for (size_t i = 0; shape->way == ONE_BY_ONE && i < shape->count; i++)
        ((uint32_t *)dest)[i] = ON(channel, uint32_g, (const uint32_t *)source + i, pe);
}

static bool blocks(const struct shape *shape)
{
    return shape->way != BYTES_NBI && shape->way != WORDS_NBI;
}

/* Each member sends to the one a fixed distance on, which may be itself. */
void run_puts(struct episode *episode)
{
    const int rank = episode->group.rank, size = episode->group.size, shift = draw(episode, size);
    const int receiver = (rank + shift) % size, sender = (rank + size - shift) % size;
    const struct channel channel = open_channel(episode, true);
    const struct shape shape = draw_shape(episode);
    long *const flag = take(&episode->symmetric, 2 * sizeof(long));
    uint8_t *const dest = take(&episode->symmetric, shape.bytes);
    uint8_t *const source = take_local(episode, shape.bytes);
    if (draw(episode, 3) == 0) { /* a decoy, which the fence keeps from arriving last */
        put(&channel, &shape, dest + shape.dest_skew, take(&episode->private, shape.bytes),
            channel.pes[receiver]);
        shmem_ctx_fence(channel.ctx);
    }
    fill(episode, source, shape.bytes);
    put(&channel, &shape, dest + shape.dest_skew, source + shape.source_skew,
        channel.pes[receiver]);
    if (blocks(&shape))
        memset(source, 0xee, shape.bytes);
    const bool by_flag = draw(episode, 3);
    if (by_flag) {
        raise_flag(episode, &channel, flag, receiver);
        await_flag(episode, flag);
    } else {
        settle(episode, &channel);
    }
    expect_shape(episode, &shape, dest, sender);
    if (by_flag)
        close_channel(&channel);
}

void run_gets(struct episode *episode)
{
    const int rank = episode->group.rank, size = episode->group.size, shift = draw(episode, size);
    const int reader = (rank + shift) % size, owner = (rank + size - shift) % size;
    const struct channel channel = open_channel(episode, true);
    const struct shape shape = draw_shape(episode);
    long *const flag = take(&episode->symmetric, 2 * sizeof(long));
    uint8_t *const source = take(&episode->symmetric, shape.bytes);
    uint8_t *const dest = take_local(episode, shape.bytes);
    fill(episode, source, shape.bytes);
    if (draw(episode, 2)) {
        raise_flag(episode, &channel, flag, reader);
        await_flag(episode, flag);
    } else {
        sync_group(&episode->group);
    }
    get(&channel, &shape, dest + shape.dest_skew, source + shape.source_skew, channel.pes[owner]);
    if (!blocks(&shape))
        draw(episode, 2) ? shmem_ctx_quiet(channel.ctx)
                         : ON(&channel, pe_quiet, &channel.pes[owner], 1);
    expect_shape(episode, &shape, dest, owner);
    close_channel(&channel);
}

/* Every member sends to one, and adds to its signal. They need not use the same context. */
void run_signals(struct episode *episode)
{
    const int rank = episode->group.rank, size = episode->group.size, root = draw(episode, size);
    const size_t bytes = draw_count(episode, room(episode) / 2 / (size_t)(size + 1));
    uint64_t *const signal = take(&episode->symmetric, sizeof *signal);
    uint8_t *const inbox = take(&episode->symmetric, (size_t)size * bytes);
    uint8_t *const source = take_local(episode, bytes), *const dest = inbox + (size_t)rank * bytes;
    fill(episode, source, bytes);

    episode->random.state += (uint64_t)rank;
    const struct channel channel = open_channel(episode, false);
    const int pe = channel.pes[root], way = draw(episode, 3);
    if (way == 0) {
        ON(&channel, putmem_signal, dest, source, bytes, signal, 1, SHMEM_SIGNAL_ADD, pe);
    } else if (way == 1) {
        ON(&channel, uint8_put_signal_nbi, dest, source, bytes, signal, 1, SHMEM_SIGNAL_ADD, pe);
    } else {
        ON(&channel, putmem_nbi, dest, source, bytes, pe);
        shmem_ctx_fence(channel.ctx);
        ON(&channel, signal_add, signal, 1, pe);
    }
    if (rank == root) {
        if (draw(episode, 2))
            EXPECT_EQ(shmem_signal_wait_until(signal, SHMEM_CMP_GE, (uint64_t)size), size);
        else
            while (shmem_signal_fetch(signal) < (uint64_t)size)
                continue;
        for (size_t i = 0; i < (size_t)size * bytes; i++)
            EXPECT_EQ(inbox[i], (uint8_t)datum(episode, (int)(i / bytes), i % bytes));
    }
    close_channel(&channel);
}
