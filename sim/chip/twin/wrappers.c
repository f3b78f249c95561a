/* Linked into a program by the twin build, with ld's --wrap. A program's own wrappers win. */
#include <string.h>

#include "sim/chip/twin/twin.h"

/* Begins the wrapper of a function, and declares that as real_NAME. */
#define WRAPPER(type, name, ...)                                                                   \
    type real_##name(__VA_ARGS__) __asm__("__real_" #name);                                        \
    type twin_##name(__VA_ARGS__) __asm__("__wrap_" #name) __attribute__((weak));                  \
    type twin_##name(__VA_ARGS__)

WRAPPER(void *, malloc, size_t bytes)
{
    void *const block = real_malloc(bytes);
    sim_twin_allocated((uintptr_t)block, bytes, 0, 0, __builtin_return_address(0));
    return block;
}

WRAPPER(void *, calloc, size_t count, size_t size)
{
    void *const block = real_calloc(count, size);
    sim_twin_allocated((uintptr_t)block, count * size, 0, 0, __builtin_return_address(0));
    return block;
}

WRAPPER(void *, realloc, void *block, size_t bytes)
{
    const uintptr_t before = (uintptr_t)block;
    void *const moved = real_realloc(block, bytes);
    if (!moved && bytes == 0)
        sim_twin_freed(before);
    sim_twin_allocated((uintptr_t)moved, bytes, 0, before, __builtin_return_address(0));
    return moved;
}

WRAPPER(void *, aligned_alloc, size_t alignment, size_t bytes)
{
    void *const block = real_aligned_alloc(alignment, bytes);
    sim_twin_allocated((uintptr_t)block, bytes, alignment, 0, __builtin_return_address(0));
    return block;
}

WRAPPER(char *, strdup, const char *text)
{
    char *const copy = real_strdup(text);
    sim_twin_allocated((uintptr_t)copy, strlen(text) + 1, 0, 0, __builtin_return_address(0));
    return copy;
}

WRAPPER(void, free, void *block)
{
    sim_twin_freed((uintptr_t)block);
    real_free(block);
}
