#include "libshmem/heap/arena.h"

#include "sim/util/size.h"

static uintptr_t top_of(const struct arena *arena)
{
    return arena->blocks == arena->end ? arena->start : arena->blocks->end;
}

/* The block's record, or arena->end. */
static struct arena_block *find(const struct arena *arena, const void *block)
{
    struct arena_block *record = arena->blocks;
    while (record != arena->end && record->start != (uintptr_t)block)
        record++;
    return record;
}

void *arena_allocate(struct arena *arena, size_t alignment, size_t bytes)
{
    const uintptr_t mask = (alignment ? alignment - 1 : 0) | (ARENA_ALIGNMENT - 1);
    struct arena_block *const spare = arena->blocks - 1;
    if (top_of(arena) > (uintptr_t)spare)
        return NULL;

    uintptr_t free_from = arena->start;
    for (struct arena_block *above = arena->end - 1;; above--) {
        const uintptr_t room = (above == spare ? (uintptr_t)spare : above->start) - free_from;
        const uintptr_t padding = -free_from & mask;
        if (padding <= room && bytes <= room - padding) {
            for (struct arena_block *record = spare; record != above; record++)
                record[0] = record[1];
            above->start = free_from + padding;
            above->end = above->start + bytes;
            arena->blocks = spare;
            return (void *)above->start;
        }
        if (above == spare)
            return NULL;
        free_from = above->end;
    }
}

void arena_release(struct arena *arena, const void *block)
{
    struct arena_block *record = find(arena, block);
    if (record == arena->end)
        return;
    for (; record != arena->blocks; record--)
        record[0] = record[-1];
    arena->blocks++;
}

bool arena_resize(struct arena *arena, const void *block, size_t bytes)
{
    struct arena_block *record = find(arena, block);
    if (record == arena->end)
        return false;
    const uintptr_t limit = record == arena->blocks ? (uintptr_t)record : record[-1].start;
    if (bytes > limit - record->start)
        return false;
    record->end = record->start + bytes;
    return true;
}

size_t arena_block_bytes(const struct arena *arena, const void *block)
{
    const struct arena_block *record = find(arena, block);
    return record == arena->end ? 0 : record->end - record->start;
}

static bool ends_at_break(const struct arena *arena)
{
    return arena->blocks != arena->end && arena->blocks->start == arena->break_block;
}

void *arena_break(const struct arena *arena)
{
    const uintptr_t top = top_of(arena);
    return (void *)(ends_at_break(arena) ? top : size_round_up(top, ARENA_ALIGNMENT));
}

/* Successive rises make one block, which stays apart from those of arena_allocate. */
bool arena_set_break(struct arena *arena, const void *address)
{
    const uintptr_t wanted = (uintptr_t)address;
    if (wanted < arena->start || wanted > (uintptr_t)arena->blocks)
        return false;
    while (arena->blocks != arena->end && arena->blocks->start >= wanted)
        arena->blocks++;
    if (!ends_at_break(arena))
        arena->break_block = 0;

    const uintptr_t top = (uintptr_t)arena_break(arena);
    if (wanted == top)
        return true;
    if (wanted > top && !ends_at_break(arena)) {
        if (wanted > (uintptr_t)(arena->blocks - 1))
            return false;
        arena->blocks--;
        arena->blocks->start = top;
    }
    arena->blocks->end = wanted;
    arena->break_block = arena->blocks->start;
    return true;
}
