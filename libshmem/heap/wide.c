/*
 * The wide map's allocator. It keeps nothing in the heap itself, so a stray put cannot upset it
 * and memory that is not touched costs nothing. A redzone follows each block, and a freed block
 * waits a while before it is used again, so that overruns and stale pointers can be caught.
 */
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "libshmem/heap/extents.h"
#include "libshmem/port/port.h"
#include "sim/memory/heap_growth.h"

enum {
    GRAIN = 64,
    LEAST_REDZONE = 16,
    QUARANTINE_BLOCKS = 64,
    QUARANTINE_BYTES = 1 << 20,
    RETURN_BYTES = 32 << 20, /* from this size, freeing gives the pages back to the system */
    ZERO_BY_KERNEL_BYTES = 1 << 18,
};

static struct sim_extents vacant;
static size_t high_water;
static uintptr_t break_block; /* the one that ends at the break, with no redzone counted */

static struct {
    struct sim_span spans[QUARANTINE_BLOCKS];
    size_t oldest, count, bytes;
} quarantine;

static size_t footprint(size_t bytes)
{
    return size_round_up(size_add(bytes, LEAST_REDZONE), GRAIN);
}

/* Zeroes the whole pages among these bytes, and frees their memory. Returns which those were. */
static struct sim_span discard(uintptr_t address, size_t bytes)
{
    const size_t page = (size_t)getpagesize();
    const uintptr_t begin = size_round_up(address, page);
    const uintptr_t end = size_round_down(address + bytes, page);
    if (end > begin && madvise((void *)begin, end - begin, MADV_REMOVE) == 0)
        return (struct sim_span){begin, end - begin};
    return (struct sim_span){address, 0};
}

static void reuse_oldest(void)
{
    const struct sim_span span = quarantine.spans[quarantine.oldest];
    sim_extents_give(&vacant, span.address - sim_self.heap.begin, span.bytes);
    quarantine.oldest = (quarantine.oldest + 1) % QUARANTINE_BLOCKS;
    quarantine.count--;
    quarantine.bytes -= span.bytes;
}

static void add_to_quarantine(struct sim_span span)
{
    while (quarantine.count == QUARANTINE_BLOCKS || quarantine.bytes > QUARANTINE_BYTES)
        reuse_oldest();
    quarantine.spans[(quarantine.oldest + quarantine.count++) % QUARANTINE_BLOCKS] = span;
    quarantine.bytes += span.bytes;
}

void port_heap_start(void)
{
    sim_extents_give(&vacant, 0, sim_self.heap.bytes);
    sim_heap_ask();
}

void port_heap_settle(void (*barrier)(void))
{
    const size_t old_bytes = sim_self.heap.bytes;
    if (sim_heap_grow(barrier))
        sim_extents_give(&vacant, old_bytes, sim_self.heap.bytes - old_bytes);
}

void port_heap_stop(void)
{
    if (high_water >= RETURN_BYTES)
        discard(sim_self.heap.begin, high_water);
    high_water = quarantine.count = quarantine.bytes = 0;
    sim_extents_clear(&vacant);
    break_block = 0;
    sim_blocks_clear();
}

static void explain_exhaustion(size_t bytes)
{
    static bool explained;
    if (!explained && sim_self.pe == 0)
        fprintf(stderr,
                "epimesh: note: %s found no room for %zu bytes in a heap of %zu, and returns null; "
                "SHMEM_SYMMETRIC_SIZE sets the heap's size\n",
                sim_call_routine(), bytes, sim_self.heap.bytes);
    explained = true;
}

static void *record(size_t offset, size_t bytes)
{
    void *const block = (void *)(sim_self.heap.begin + offset);
    high_water = size_max(high_water, offset + bytes);
    sim_blocks_add(block, bytes);
    return block;
}

void *port_heap_allocate(size_t alignment, size_t bytes)
{
    bytes = size_max(bytes, sim_call.largest_allocation);
    if (alignment > sim_self.heap.bytes)
        return NULL;
    size_t offset;
    while (!sim_extents_take(&vacant, size_max(alignment, GRAIN), footprint(bytes), &offset)) {
        if (quarantine.count == 0) {
            explain_exhaustion(bytes);
            return NULL;
        }
        reuse_oldest();
    }
    return record(offset, bytes);
}

/* 0 unless a live block starts there. */
size_t port_heap_block_bytes(const void *block)
{
    struct sim_block found;
    return sim_blocks_find(block, &found) && found.address == (uintptr_t)block && !found.freed_at
               ? found.bytes
               : 0;
}

bool port_heap_resize(void *block, size_t bytes)
{
    bytes = size_max(bytes, sim_call.largest_allocation);
    const size_t old_bytes = port_heap_block_bytes(block);
    const size_t offset = (uintptr_t)block - sim_self.heap.begin;
    const size_t had = footprint(old_bytes), needs = footprint(bytes);
    if (old_bytes == 0)
        return false;
    if (needs < had)
        sim_extents_give(&vacant, offset + needs, had - needs);
    while (needs > had && !sim_extents_take_at(&vacant, offset + had, needs - had)) {
        if (quarantine.count == 0 || bytes < QUARANTINE_BYTES) /* small ones can simply move */
            return false;
        reuse_oldest();
    }
    record(offset, bytes);
    return true;
}

void port_heap_zero(void *block, size_t bytes)
{
    const uintptr_t address = (uintptr_t)block;
    const struct sim_span done =
        bytes >= ZERO_BY_KERNEL_BYTES ? discard(address, bytes) : (struct sim_span){address, 0};
    memset(block, 0, done.address - address);
    memset((void *)(done.address + done.bytes), 0, address + bytes - (done.address + done.bytes));
}

void port_heap_release(void *block)
{
    const size_t bytes = port_heap_block_bytes(block);
    if (bytes == 0)
        return;
    if (bytes >= RETURN_BYTES)
        discard((uintptr_t)block, bytes);
    if ((uintptr_t)block == break_block)
        break_block = 0;
    sim_blocks_retire(block);
    add_to_quarantine((struct sim_span){(uintptr_t)block, footprint(bytes)});
}

/* Of 0 bytes, at the heap's start, if there is none. */
static struct sim_span highest_block(void)
{
    struct sim_block block = {.address = sim_self.heap.begin + sim_self.heap.bytes};
    while (sim_blocks_find((void *)(block.address - 1), &block))
        if (!block.freed_at)
            return (struct sim_span){block.address, block.bytes};
    return (struct sim_span){sim_self.heap.begin, 0};
}

static uintptr_t break_above(struct sim_span block)
{
    const bool has_redzone = block.bytes > 0 && block.address != break_block;
    return block.address + (has_redzone ? footprint(block.bytes) : block.bytes);
}

void *port_heap_break(void)
{
    return (void *)break_above(highest_block());
}

bool port_heap_set_break(const void *address)
{
    const uintptr_t wanted = (uintptr_t)address;
    if (wanted - sim_self.heap.begin > sim_self.heap.bytes)
        return false;
    struct sim_span block;
    while ((block = highest_block()).bytes > 0 && block.address >= wanted)
        port_heap_release((void *)block.address);
    while (quarantine.count > 0)
        reuse_oldest();

    const uintptr_t top = break_above(block);
    if (wanted == top)
        return true;
    if (wanted < top || block.address == break_block) {
        if (!port_heap_resize((void *)block.address, wanted - block.address))
            return false;
        break_block = block.address;
        return true;
    }
    if (!sim_extents_take_at(&vacant, top - sim_self.heap.begin, footprint(wanted - top)))
        return false;
    break_block = (uintptr_t)record(top - sim_self.heap.begin, wanted - top);
    return true;
}
