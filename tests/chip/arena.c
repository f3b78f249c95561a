/* The chip's allocator, against a plain list of what is allocated. */
#include "libshmem/heap/arena.h"
#include "tests/random.h"
#include "tests/tap.h"

enum {
    BANK = 0x2000,
    RECORD = sizeof(struct arena_block),
    LIVE = 40,
};

static _Alignas(BANK) unsigned char memory[4 * BANK];

static struct arena make(size_t start, size_t end)
{
    struct arena_block *top = (struct arena_block *)(memory + end);
    return (struct arena){.start = (uintptr_t)memory + start, .blocks = top, .end = top};
}

NAMED_CASE(neighbouring_banks_can_be_filled)
{
    struct arena arena = make(0x1000, 0x7800);
    EXPECT(arena_allocate(&arena, BANK, BANK) == memory + BANK);
    EXPECT(arena_allocate(&arena, BANK, BANK) == memory + BANK + BANK);
    EXPECT(arena_allocate(&arena, BANK, BANK) == NULL);
    EXPECT(arena_allocate(&arena, 0, 0x1000) == memory + 0x1000);
}

NAMED_CASE(all_but_one_record_can_be_had)
{
    struct arena arena = make(0, 256);
    EXPECT(arena_allocate(&arena, 0, 256 - RECORD + 1) == NULL);
    EXPECT(arena_allocate(&arena, 0, SIZE_MAX) == NULL);
    EXPECT(arena_allocate(&arena, SIZE_MAX / 2 + 1, 8) == NULL);
    EXPECT(arena_allocate(&arena, 0, 256 - RECORD) == memory);
    EXPECT(arena_allocate(&arena, 0, 1) == NULL);
    EXPECT(!arena_resize(&arena, memory, SIZE_MAX));
    arena_release(&arena, memory + 8);
    EXPECT_EQ(arena_block_bytes(&arena, memory), 256 - RECORD);

    arena = make(8, 8);
    EXPECT(arena_allocate(&arena, 0, 1) == NULL);
}

NAMED_CASE(the_break_moves_by_bytes)
{
    struct arena arena = make(8, 256);
    EXPECT(arena_allocate(&arena, 0, 5) == memory + 8);
    EXPECT(arena_break(&arena) == memory + 16);
    EXPECT(arena_set_break(&arena, memory + 21));
    EXPECT(arena_break(&arena) == memory + 21);
    EXPECT(arena_set_break(&arena, memory + 30));
    EXPECT_EQ(arena_block_bytes(&arena, memory + 16), 14);
    EXPECT(arena_allocate(&arena, 0, 8) == memory + 32);

    EXPECT(!arena_set_break(&arena, memory));
    EXPECT(!arena_set_break(&arena, memory + 256));
    EXPECT(arena_break(&arena) == memory + 40);
    EXPECT(arena_set_break(&arena, memory + 16));
    EXPECT_EQ(arena_block_bytes(&arena, memory + 32), 0);
    EXPECT_EQ(arena_block_bytes(&arena, memory + 8), 5);
}

NAMED_CASE(blocks_never_overlap)
{
    struct arena arena = make(24, 4096);
    struct random random = {7};
    unsigned char *blocks[LIVE] = {0};
    size_t sizes[LIVE] = {0};
    int refusals = 0;
    for (int step = 0; step < 20000; step++) {
        const unsigned slot = random_below(&random, LIVE);
        const size_t bytes = 1 + random_below(&random, 300);
        const size_t alignment = (size_t)1 << random_below(&random, 8);
        EXPECT_EQ(arena_block_bytes(&arena, blocks[slot]), sizes[slot]);
        for (size_t at = 0; at < sizes[slot]; at++)
            EXPECT_EQ(blocks[slot][at], slot);

        if (!blocks[slot]) {
            blocks[slot] = arena_allocate(&arena, alignment, bytes);
            EXPECT_EQ((uintptr_t)blocks[slot] & ((alignment - 1) | (ARENA_ALIGNMENT - 1)), 0);
            sizes[slot] = blocks[slot] ? bytes : 0;
            refusals += !blocks[slot];
        } else if (random_below(&random, 2)) {
            arena_release(&arena, blocks[slot]);
            blocks[slot] = NULL;
            sizes[slot] = 0;
        } else if (arena_resize(&arena, blocks[slot], bytes)) {
            sizes[slot] = bytes;
        }
        if (blocks[slot])
            memset(blocks[slot], (int)slot, sizes[slot]);
    }
    EXPECT(refusals > 0);
    for (int slot = 0; slot < LIVE; slot++)
        arena_release(&arena, blocks[slot]);
    EXPECT(arena_allocate(&arena, 0, 4096 - 24 - RECORD) == memory + 24);
}
