/* What -fsanitize=thread calls before each load and store. */
#include "sim/tools/race/hooks/hooks.h"

struct race_link epimesh_race_1;

/* Rotating puts the low bits of an unaligned address on top, so one comparison refuses it too. */
RACE_INLINE size_t element_at(const struct race_region *region, uintptr_t address, unsigned size)
{
    const uintptr_t offset = address - region->begin;
    return offset >> size | offset << (-size & (8 * sizeof offset - 1));
}

RACE_INLINE void touch_in(const struct race_region *region, size_t element, uintptr_t address,
                          unsigned size, bool writes)
{
    const unsigned plane = size + (writes ? RACE_SIZES : 0);
    uint64_t *const stamp = &region->stamps[plane][element];
    /* An access of the same kind at this same time has already left its stamp. */
    if (__builtin_expect((*stamp ^ epimesh_race_1.time) << (64 - RACE_TIME_BITS) == 0, !writes))
        return;
    if (__builtin_expect(region->gates[element >> (RACE_GATE_BITS - size)] & 1U << plane, 1))
        *stamp = (uint64_t)(uintptr_t)RACE_CALLER << (RACE_TIME_BITS + 1) | epimesh_race_1.time;
    else
        epimesh_race_1.calls->access(address, (size_t)1 << size, writes, RACE_CALLER);
}

RACE_INLINE void touch_range(const void *pointer, size_t bytes, bool writes)
{
    if (__builtin_expect(race_is_watched(&epimesh_race_1, (uintptr_t)pointer, bytes), 0))
        epimesh_race_1.calls->access((uintptr_t)pointer, bytes, writes, RACE_CALLER);
}

/* `size` is the logarithm of the bytes. */
RACE_INLINE void touch(const void *pointer, unsigned size, bool writes)
{
    const struct race_region *const heap = &epimesh_race_1.regions[0], *const globals = heap + 1;
    const uintptr_t address = (uintptr_t)pointer;
    const size_t in_heap = element_at(heap, address, size);
    if (__builtin_expect(in_heap < heap->elements[size], 1)) {
        touch_in(heap, in_heap, address, size, writes);
        return;
    }
    const size_t in_globals = element_at(globals, address, size);
    if (in_globals < globals->elements[size])
        touch_in(globals, in_globals, address, size, writes);
    else
        touch_range(pointer, (size_t)1 << size, writes);
}

RACE_INLINE void touch_twice(const void *pointer, unsigned size, bool writes)
{
    touch(pointer, size, writes);
    touch((const char *)pointer + ((size_t)1 << size), size, writes);
}

RACE_INLINE void touch_volatile(const void *pointer, unsigned size, bool writes)
{
    if (writes)
        touch(pointer, size, true);
    else if (race_is_watched(&epimesh_race_1, (uintptr_t)pointer, (size_t)1 << size))
        epimesh_race_1.calls->poll((uintptr_t)pointer, (size_t)1 << size, RACE_CALLER);
}

#define HOOK(name, action, size, writes)                                                           \
    RACE_HOOK(void, __tsan_##name, const void *pointer)                                            \
    {                                                                                              \
        action(pointer, size, writes);                                                             \
    }

#define HOOKS(kind, bytes, action, size)                                                           \
    HOOK(kind##read##bytes, action, size, false)                                                   \
    HOOK(kind##write##bytes, action, size, true)                                                   \
    HOOK(unaligned_##kind##read##bytes, action, size, false)                                       \
    HOOK(unaligned_##kind##write##bytes, action, size, true)

HOOKS(, 1, touch, 0)
HOOKS(, 2, touch, 1)
HOOKS(, 4, touch, 2)
HOOKS(, 8, touch, 3)
HOOKS(, 16, touch_twice, 3)
HOOKS(volatile_, 1, touch_volatile, 0)
HOOKS(volatile_, 2, touch_volatile, 1)
HOOKS(volatile_, 4, touch_volatile, 2)
HOOKS(volatile_, 8, touch_volatile, 3)
HOOKS(volatile_, 16, touch_twice, 3)
HOOK(vptr_read, touch_range, sizeof(void *), false)

RACE_HOOK(void, __tsan_vptr_update, void *const *pointer, const void *table)
{
    touch_range(pointer, sizeof *pointer, *pointer != table);
}

RACE_HOOK(void, __tsan_read_range, const void *pointer, size_t bytes)
{
    touch_range(pointer, bytes, false);
}

RACE_HOOK(void, __tsan_write_range, const void *pointer, size_t bytes)
{
    touch_range(pointer, bytes, true);
}

/* Each executable and shared object has its own copy of the hooks. */
RACE_HOOK(void, __tsan_init, void)
{
    if (epimesh_race_1.calls)
        epimesh_race_1.calls->note_code((uintptr_t)__tsan_init);
}

/* Reports show no stacks, so these have nothing to keep. Only C++ handlers still call them. */
RACE_HOOK(void, __tsan_func_entry, const void *caller)
{
    (void)caller;
}

RACE_HOOK(void, __tsan_func_exit, void)
{
}
