/* Linked into a program by the twin build, with ld's --wrap. A program's own wrappers win. */
#include "sim/chip/twin/twin.h"

#define WRAPPER(name) __asm__("__wrap_" #name) __attribute__((weak))

void *real_malloc(size_t bytes) __asm__("__real_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_realloc(void *block, size_t bytes) __asm__("__real_realloc");
void real_free(void *block) __asm__("__real_free");

void *twin_malloc(size_t bytes) WRAPPER(malloc);
void *twin_calloc(size_t count, size_t size) WRAPPER(calloc);
void *twin_realloc(void *block, size_t bytes) WRAPPER(realloc);
void twin_free(void *block) WRAPPER(free);

void *twin_malloc(size_t bytes)
{
    void *const block = real_malloc(bytes);
    sim_twin_allocated((uintptr_t)block, bytes, __builtin_return_address(0));
    return block;
}

void *twin_calloc(size_t count, size_t size)
{
    void *const block = real_calloc(count, size);
    sim_twin_allocated((uintptr_t)block, count * size, __builtin_return_address(0));
    return block;
}

void *twin_realloc(void *block, size_t bytes)
{
    void *const moved = real_realloc(block, bytes);
    if (moved || bytes == 0)
        sim_twin_freed((uintptr_t)block);
    sim_twin_allocated((uintptr_t)moved, bytes, __builtin_return_address(0));
    return moved;
}

void twin_free(void *block)
{
    sim_twin_freed((uintptr_t)block);
    real_free(block);
}
