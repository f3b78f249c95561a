/* Linked into a program by the twin build, with ld's --wrap. A program's own wrappers win. */
#include <string.h>

#include "sim/chip/twin/twin.h"

#define WRAPPER(name) __asm__("__wrap_" #name) __attribute__((weak))

void *real_malloc(size_t bytes) __asm__("__real_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_realloc(void *block, size_t bytes) __asm__("__real_realloc");
void *real_aligned_alloc(size_t alignment, size_t bytes) __asm__("__real_aligned_alloc");
char *real_strdup(const char *text) __asm__("__real_strdup");
void real_free(void *block) __asm__("__real_free");

void *twin_malloc(size_t bytes) WRAPPER(malloc);
void *twin_calloc(size_t count, size_t size) WRAPPER(calloc);
void *twin_realloc(void *block, size_t bytes) WRAPPER(realloc);
void *twin_aligned_alloc(size_t alignment, size_t bytes) WRAPPER(aligned_alloc);
char *twin_strdup(const char *text) WRAPPER(strdup);
void twin_free(void *block) WRAPPER(free);

void *twin_malloc(size_t bytes)
{
    void *const block = real_malloc(bytes);
    sim_twin_allocated((uintptr_t)block, bytes, 0, 0, __builtin_return_address(0));
    return block;
}

void *twin_calloc(size_t count, size_t size)
{
    void *const block = real_calloc(count, size);
    sim_twin_allocated((uintptr_t)block, count * size, 0, 0, __builtin_return_address(0));
    return block;
}

void *twin_realloc(void *block, size_t bytes)
{
    const uintptr_t before = (uintptr_t)block;
    void *const moved = real_realloc(block, bytes);
    if (!moved && bytes == 0)
        sim_twin_freed(before);
    sim_twin_allocated((uintptr_t)moved, bytes, 0, before, __builtin_return_address(0));
    return moved;
}

void *twin_aligned_alloc(size_t alignment, size_t bytes)
{
    void *const block = real_aligned_alloc(alignment, bytes);
    sim_twin_allocated((uintptr_t)block, bytes, alignment, 0, __builtin_return_address(0));
    return block;
}

char *twin_strdup(const char *text)
{
    char *const copy = real_strdup(text);
    sim_twin_allocated((uintptr_t)copy, strlen(text) + 1, 0, 0, __builtin_return_address(0));
    return copy;
}

void twin_free(void *block)
{
    sim_twin_freed((uintptr_t)block);
    real_free(block);
}
