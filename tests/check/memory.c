/* Plain loads and stores on the symmetric heap, for Valgrind and AddressSanitizer. */
#include "scenario.h"

static void name(void *block)
{
    shmemx_set_name(block, "halo");
}

SCENARIO(store_past_block)
{
    char *text = shmem_malloc(13); // made
    name(text);
    shmem_malloc(13);
    if (me == 1)
        ((volatile char *)opaque(text))[13] = 1; // past
}

SCENARIO(store_before_block)
{
    shmem_malloc(8);
    long *row = shmem_malloc(8);
    if (me == 1)
        ((volatile long *)opaque(row))[-1] = 1; // before
}

SCENARIO(store_into_freed)
{
    long *row = shmem_malloc(64);
    name(row);
    shmem_free(row);
    if (me == 1)
        *(volatile long *)opaque(row) = 1; // stale
}

SCENARIO(load_past_shrunk)
{
    long *row = shmem_realloc(shmem_calloc(100, sizeof(long)), 2 * sizeof(long));
    if (me == 1)
        me = (int)((volatile long *)opaque(row))[2]; // shrunk
}

static void exchange(unsigned char *block, size_t bytes)
{
    struct {
        char letter; /* and padding, which is never set */
        long number;
    } padded;
    padded.letter = 'a';
    padded.number = me;
    shmem_putmem(block, &padded, sizeof padded, right);
    shmem_barrier_all();
    memset(block, 7, bytes);
    shmem_barrier_all();
    EXPECT_EQ(shmem_uchar_g(block + 1, right), 7);
    EXPECT_EQ(((unsigned char *)shmem_ptr(block, right))[bytes - 1], 7);
    shmem_barrier_all();
}

/* Sizes that reuse, shrink, grow and move blocks, and values that only another PE has written. */
SCENARIO(correct)
{
    static long total;
    long *inbox = shmem_malloc(sizeof(long));
    shmem_long_p(inbox, 1, right);
    shmem_barrier_all();
    EXPECT_EQ(*inbox, 1);
    shmem_long_max_reduce(SHMEM_TEAM_WORLD, &total, inbox, 1);
    EXPECT_EQ(total, 1);

    for (size_t round = 0; round < 80; round++) {
        const size_t bytes = 17 + round * 37 % 300, other = round % 40 ? 400 - bytes : 3 << 20;
        unsigned char *block = round % 3 ? shmem_malloc(bytes) : shmem_align(4096, bytes);
        name(block);
        exchange(block, bytes);
        block = shmem_realloc(block, other);
        exchange(block, other);
        shmem_free(block);
    }
    shmem_finalize();
    shmem_init();
    exchange(shmem_calloc(1, 5000), 5000);
}
