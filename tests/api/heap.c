/*
 * A seeded walk of allocations against a model: blocks are aligned, disjoint and symmetric, keep
 * their contents, and leave the heap whole when freed. Arguments: the seed and the largest block.
 */
#include "tests/api/job.h"
#include "tests/random.h"

enum {
    SLOTS = 12,
    STEPS = 400
};

static struct block {
    unsigned char *bytes;
    size_t size;
    int stamp;
} blocks[SLOTS];

static struct random source = {1};
static uint32_t largest = 200;

static unsigned char byte_of(const struct block *block, int pe, size_t index)
{
    return (unsigned char)(block->stamp + pe + index + (index >> 8));
}

static void expect_contents(const struct block *block, size_t size)
{
    for (size_t i = 0; i < size; i++)
        EXPECT_EQ(block->bytes[i], byte_of(block, me, i));
}

/* The last byte comes from the neighbour, through its address for the block. */
static void adopt(struct block *block, void *bytes, size_t size, size_t alignment)
{
    *block = (struct block){bytes, size, (int)random_below(&source, 256)};
    EXPECT(bytes != NULL);
    EXPECT_EQ((uintptr_t)bytes & (alignment - 1), 0);
    for (const struct block *other = blocks; other < blocks + SLOTS; other++)
        if (other != block && other->bytes)
            EXPECT(other->bytes + other->size <= block->bytes ||
                   block->bytes + size <= other->bytes);
    for (size_t i = 0; i < size - 1; i++)
        block->bytes[i] = byte_of(block, me, i);
    shmem_sync_all();
    shmem_uchar_p(&block->bytes[size - 1], byte_of(block, right, size - 1), right);
    shmem_barrier_all();
}

static void allocate(struct block *block, size_t size)
{
    const size_t usual = _Alignof(max_align_t), strict = (size_t)8 << random_below(&source, 6);
    unsigned char *zeroed;
    switch (random_below(&source, 5)) {
    case 0:
        adopt(block, shmem_malloc(size), size, usual);
        break;
    case 1:
        adopt(block, shmem_align(strict, size), size, strict);
        break;
    case 2:
        adopt(block, shmem_malloc_with_hints(size, SHMEM_MALLOC_ATOMICS_REMOTE), size, usual);
        break;
    case 3:
        adopt(block, shmem_realloc(NULL, size), size, usual);
        break;
    default:
        zeroed = shmem_calloc(size, 2);
        EXPECT(zeroed != NULL);
        for (size_t i = 0; i < size * 2; i++)
            EXPECT_EQ(zeroed[i], 0);
        adopt(block, zeroed, size * 2, usual);
    }
}

static void step(struct block *block)
{
    const size_t size = 1 + (random_below(&source, largest) >> random_below(&source, 12));
    if (!block->bytes) {
        allocate(block, size);
        return;
    }
    expect_contents(block, block->size);
    switch (random_below(&source, 4)) {
    case 0:
        shmem_free(block->bytes);
        block->bytes = NULL;
        break;
    case 1:
        block->bytes = shmem_realloc(block->bytes, 0);
        EXPECT(block->bytes == NULL);
        break;
    default:
        block->bytes = shmem_realloc(block->bytes, size);
        EXPECT(block->bytes != NULL);
        expect_contents(block, size < block->size ? size : block->size);
        adopt(block, block->bytes, size, _Alignof(max_align_t));
    }
}

static size_t largest_block(void)
{
    size_t size = 0;
    for (size_t bit = SIZE_MAX / 2 + 1; bit; bit /= 2) {
        void *block = shmem_malloc(size + bit);
        size += block ? bit : 0;
        shmem_free(block);
    }
    return size;
}

int main(int argc, char **argv)
{
    start_job();
    if (argc > 2) {
        source.state = atoi(argv[1]);
        largest = atoi(argv[2]);
    }
    const size_t room = largest_block();
    for (int i = 0; i < STEPS; i++)
        step(&blocks[random_below(&source, SLOTS)]);
    for (struct block *block = blocks; block < blocks + SLOTS; block++) {
        expect_contents(block, block->bytes ? block->size : 0);
        shmem_free(block->bytes);
    }
    EXPECT_EQ(largest_block(), room);
    EXPECT(!shmem_malloc(0) && !shmem_calloc(0, 8) && !shmem_calloc(8, 0) && !shmem_align(8, 0));
    EXPECT(!shmem_align(0, 8));
    EXPECT(!shmem_calloc(SIZE_MAX / 2 + 2, 2) && !shmem_malloc(SIZE_MAX));
    return finish_job();
}
