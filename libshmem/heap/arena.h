/*
 * A compact first-fit allocator, for a heap of a few kilobytes. Its records lie apart from the
 * blocks, at the arena's top, so blocks can fill neighbouring memory banks exactly. A block costs
 * one record; the same calls give the same addresses.
 */
#ifndef LIBSHMEM_HEAP_ARENA_H
#define LIBSHMEM_HEAP_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    ARENA_ALIGNMENT = 8 /* the least that arena_allocate gives */
};

struct arena_block {
    uintptr_t start, end;
};

/* An empty arena over [start, end) is {start, end, end}. Both are multiples of ARENA_ALIGNMENT. */
struct arena {
    uintptr_t start;
    struct arena_block *blocks, *end; /* the records, the highest block's first */
    uintptr_t break_block;            /* the start of the block that moving the break made */
};

/* `alignment` is a power of two or 0, and `bytes` is not 0. Null if there is no room. */
void *arena_allocate(struct arena *arena, size_t alignment, size_t bytes);
/* Does nothing unless `block` is the start of a block. */
void arena_release(struct arena *arena, const void *block);
/* In place, to a size that is not 0; false if there is no room or no such block. */
bool arena_resize(struct arena *arena, const void *block, size_t bytes);
/* 0 if there is no such block. */
size_t arena_block_bytes(const struct arena *arena, const void *block);

/* The break lies above the highest block. Lowering it releases whatever is then above it. */
void *arena_break(const struct arena *arena);
bool arena_set_break(struct arena *arena, const void *address);

#endif
