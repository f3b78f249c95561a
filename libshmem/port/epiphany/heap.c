/* The symmetric heap: all the SRAM between the program and its stack. */
#include "libshmem/heap/arena.h"
#include "libshmem/port/port.h"

extern char chip_heap_start[] CHIP_SYMBOL(chip_heap_start);
extern struct arena_block chip_heap_end[] CHIP_SYMBOL(chip_heap_end);

static struct arena heap = {
    .start = (uintptr_t)chip_heap_start, .blocks = chip_heap_end, .end = chip_heap_end};

void port_heap_stop(void)
{
    heap.blocks = heap.end;
}

void *port_heap_allocate(size_t alignment, size_t bytes)
{
    return arena_allocate(&heap, alignment, bytes);
}

bool port_heap_resize(void *block, size_t bytes)
{
    return arena_resize(&heap, block, bytes);
}

size_t port_heap_block_bytes(const void *block)
{
    return arena_block_bytes(&heap, block);
}

void port_heap_zero(void *block, size_t bytes)
{
    __builtin_memset(block, 0, bytes);
}

void port_heap_release(void *block)
{
    arena_release(&heap, block);
}

void *port_heap_break(void)
{
    return arena_break(&heap);
}

bool port_heap_set_break(const void *address)
{
    return arena_set_break(&heap, address);
}
