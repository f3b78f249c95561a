/* The exact map's heap: the chip's allocator, in what the globals leave of SRAM. */
#include <stdio.h>

#include "libshmem/heap/arena.h"
#include "libshmem/port/port.h"
#include "sim/chip/exact.h"

static struct arena arena;

void port_heap_start(void)
{
    struct arena_block *const end = (void *)sim_exact.heap_end;
    arena = (struct arena){.start = sim_exact.heap_begin, .blocks = end, .end = end};
}

/* SRAM does not grow. */
void port_heap_settle(void (*barrier)(void))
{
    (void)barrier;
}

void port_heap_stop(void)
{
    sim_self.heap.bytes = 0;
    sim_blocks_clear();
}

/* SRAM that no block has reached yet is not heap, so programs may use its literal addresses. */
static void record(const void *block, size_t bytes)
{
    sim_self.heap.bytes =
        size_max(sim_self.heap.bytes, (uintptr_t)block + bytes - sim_self.heap.begin);
    sim_blocks_add(block, bytes);
}

static void explain_exhaustion(size_t bytes)
{
    static bool explained;
    if (!explained && sim_self.pe == 0)
        fprintf(stderr,
                "epimesh: note: %s found no room for %zu bytes, and returns null; the globals, "
                "code and stack leave %zu bytes of a core's 32 KB for the heap\n",
                sim_call_routine(), bytes, sim_exact.heap_end - sim_exact.heap_begin);
    explained = true;
}

void *port_heap_allocate(size_t alignment, size_t bytes)
{
    bytes = size_max(bytes, sim_call.largest_allocation);
    void *const block = arena_allocate(&arena, alignment, bytes);
    if (block)
        record(block, bytes);
    else
        explain_exhaustion(bytes);
    return block;
}

size_t port_heap_block_bytes(const void *block)
{
    return arena_block_bytes(&arena, block);
}

bool port_heap_resize(void *block, size_t bytes)
{
    bytes = size_max(bytes, sim_call.largest_allocation);
    if (!arena_resize(&arena, block, bytes))
        return false;
    record(block, bytes);
    return true;
}

void port_heap_zero(void *block, size_t bytes)
{
    memset(block, 0, bytes);
}

void port_heap_release(void *block)
{
    if (arena_block_bytes(&arena, block) == 0)
        return;
    sim_blocks_retire(block);
    arena_release(&arena, block);
}

void *port_heap_break(void)
{
    return arena_break(&arena);
}

bool port_heap_set_break(const void *address)
{
    for (const struct arena_block *block = arena.blocks;
         (uintptr_t)address >= arena.start && block < arena.end &&
         block->start >= (uintptr_t)address;
         block++)
        sim_blocks_retire((const void *)block->start);
    if (!arena_set_break(&arena, address))
        return false;
    if (arena.blocks < arena.end)
        record((const void *)arena.blocks->start, arena.blocks->end - arena.blocks->start);
    return true;
}
