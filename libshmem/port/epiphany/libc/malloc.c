/*
 * Private memory. It has an arena of its own, because the symmetric heap must be the same on every
 * PE. The linker script sets room aside only in a program that links this file.
 */
#include <stdlib.h>
#include <string.h>

#include "libshmem/heap/arena.h"
#include "libshmem/port/epiphany/chip.h"
#include "sim/util/size.h"

extern char chip_malloc_start[] CHIP_SYMBOL(chip_malloc_start);
extern struct arena_block chip_malloc_end[] CHIP_SYMBOL(chip_malloc_end);

struct arena chip_malloc_arena CHIP_SYMBOL(chip_malloc_arena) = {
    .start = (uintptr_t)chip_malloc_start, .blocks = chip_malloc_end, .end = chip_malloc_end};

void *aligned_alloc(size_t alignment, size_t bytes)
{
    if (!size_is_power_of_two(alignment))
        return NULL;
    return arena_allocate(&chip_malloc_arena, alignment, size_max(bytes, 1));
}

void *malloc(size_t bytes)
{
    return aligned_alloc(ARENA_ALIGNMENT, bytes);
}

void *calloc(size_t count, size_t size)
{
    const size_t bytes = size_multiply(count, size);
    void *block = malloc(bytes);
    return block ? memset(block, 0, bytes) : NULL;
}

void free(void *block)
{
    arena_release(&chip_malloc_arena, block);
}

void *realloc(void *block, size_t bytes)
{
    if (arena_resize(&chip_malloc_arena, block, size_max(bytes, 1)))
        return block;
    void *moved = malloc(bytes);
    if (moved) {
        chip_copy(moved, block, arena_block_bytes(&chip_malloc_arena, block));
        free(block);
    }
    return moved;
}

char *strdup(const char *text)
{
    const size_t bytes = strlen(text) + 1;
    char *copy = malloc(bytes);
    return copy ? memcpy(copy, text, bytes) : NULL;
}
