/* The symmetric heap's collective calls, around the port's allocator. */
#include "libshmem/portable/group.h"
#include "sim/util/size.h"

/* Inlined, so that a program that never zeroes a block does not link the code for it. */
__attribute__((always_inline)) static inline void *
allocate(size_t alignment, size_t count, size_t size, size_t bytes, bool possible, bool zeroed)
{
    struct sim_event event = osh_world_event(SIM_EVENT_ALLOCATE);
    event.allocation.count = count;
    event.allocation.size = size;
    event.allocation.alignment = alignment;
    port_begin(&event);
    void *block = NULL;
    if (bytes > 0) {
        if (possible)
            block = port_heap_allocate(alignment, bytes);
        if (block && zeroed)
            port_heap_zero(block, bytes);
        osh_world_barrier();
    }
    port_end(&event, (uintptr_t)block);
    return block;
}

void *osh_allocate(size_t bytes)
{
    return allocate(0, bytes, 1, bytes, true, false);
}

void *osh_allocate_aligned(size_t alignment, size_t bytes)
{
    return allocate(alignment, bytes, 1, bytes, size_is_power_of_two(alignment), false);
}

void *osh_allocate_zeroed(size_t count, size_t size)
{
    return allocate(0, count, size, size_multiply(count, size), true, true);
}

static void *move_block(void *block, size_t bytes)
{
    void *const moved = port_heap_allocate(0, bytes);
    if (moved) {
        __builtin_memcpy(moved, block, size_min(bytes, port_heap_block_bytes(block)));
        char name[OSH_NAME_BYTES];
        if (port_heap_get_name(block, name, sizeof name))
            port_heap_set_name(moved, name);
        port_heap_release(block);
    }
    return moved;
}

void *osh_reallocate(void *block, size_t bytes)
{
    if (!block)
        return osh_allocate(bytes);
    if (bytes == 0) {
        osh_free(block);
        return NULL;
    }
    struct sim_event event = osh_world_event(SIM_EVENT_REALLOCATE);
    event.dest = block;
    event.allocation.count = 1;
    event.allocation.size = bytes;
    port_begin(&event);
    osh_world_barrier();
    void *const result = port_heap_resize(block, bytes) ? block : move_block(block, bytes);
    osh_group_sync(osh_world());
    port_end(&event, (uintptr_t)result);
    return result;
}

void osh_free(void *block)
{
    struct sim_event event = osh_world_event(SIM_EVENT_FREE);
    event.dest = block;
    port_begin(&event);
    if (block) {
        osh_world_barrier();
        port_heap_release(block);
    }
    port_end(&event, 0);
}

bool osh_set_name(const void *address, const char *name)
{
    osh_query();
    return port_heap_set_name(address, name);
}

bool osh_get_name(const void *address, char name[OSH_NAME_BYTES])
{
    osh_query();
    name[0] = '\0';
    return port_heap_get_name(address, name, OSH_NAME_BYTES);
}
