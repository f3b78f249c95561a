/* Blocks come, grow, shrink and go. Each holds a byte that the PE on the left has put there. */
#include "tests/generator/generator.h"

enum {
    BLOCKS = 5
};

static struct block {
    uint8_t *bytes;
    size_t size;
    uint8_t mark;
} blocks[BLOCKS];

static void expect_marked(const struct block *block, size_t size)
{
    for (size_t i = 0; i < size; i++)
        EXPECT_EQ(block->bytes[i], (uint8_t)(block->mark + i));
}

static void allocate(struct episode *episode, struct block *block, size_t size)
{
    const size_t alignment = (size_t)8 << draw(episode, 6);
    const int way = draw(episode, 4);
    block->bytes = way == 0   ? shmem_calloc(size, 1)
                   : way == 1 ? shmem_align(alignment, size)
                   : way == 2 ? shmem_malloc_with_hints(size, SHMEM_MALLOC_ATOMICS_REMOTE)
                              : shmem_malloc(size);
    EXPECT(way != 1 || (uintptr_t)block->bytes % alignment == 0);
    for (size_t i = 0; way == 0 && block->bytes && i < size; i++)
        EXPECT_EQ(block->bytes[i], 0);
}

/* The put is left for the barrier of the next call on the heap to complete. */
static void mark(struct episode *episode, struct block *block)
{
    uint8_t *const source = take(&episode->private, block->size);
    block->mark = (uint8_t)draw(episode, 256);
    for (size_t i = 0; i < block->size; i++)
        source[i] = (uint8_t)(block->mark + i);
    shmem_sync_all();
    shmem_putmem_nbi(block->bytes, source, block->size, (shmem_my_pe() + 1) % shmem_n_pes());
}

void churn_heap(struct episode *episode)
{
    struct block *const block = &blocks[draw(episode, BLOCKS)];
    const size_t size = draw_count(episode, room(episode)), old_size = block->size;
    if (draw(episode, 2)) {
        block->bytes = shmem_realloc(block->bytes, size);
        block->size = size < old_size ? size : old_size;
    } else {
        shmem_free(block->bytes);
        allocate(episode, block, size);
        block->size = 0;
    }
    EXPECT_EQ(block->bytes != NULL, size > 0);
    const bool had_barrier = size > 0 || old_size > 0;
    for (size_t i = 0; had_barrier && i < BLOCKS; i++)
        expect_marked(&blocks[i], blocks[i].size);
    block->size = size;
    if (size > 0)
        mark(episode, block);
}

void empty_heap(void)
{
    shmem_barrier_all();
    for (size_t i = 0; i < BLOCKS; i++) {
        expect_marked(&blocks[i], blocks[i].size);
        shmem_free(blocks[i].bytes);
    }
}
