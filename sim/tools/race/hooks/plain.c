/* What -fsanitize=thread calls before each load and store. */
#include "sim/tools/race/hooks/hooks.h"

static struct race_local *local(void)
{
    return &epimesh_race_local;
}

struct race_link epimesh_race_2 = {.local = local};

/* The stamp for an access from here, or 0 if its site is not cached. */
RACE_INLINE uint64_t new_stamp(void)
{
    const uint64_t key = race_site_key(epimesh_race_local.path, RACE_CALLER);
    const uint64_t site =
        __atomic_load_n(&epimesh_race_2.sites[key % RACE_CACHED_SITES], __ATOMIC_RELAXED) ^ key;
    return race_epoch_bits(site) ? 0 : site | epimesh_race_local.epoch;
}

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
    if (__builtin_expect((*stamp ^ epimesh_race_local.epoch) << (64 - RACE_EPOCH_BITS) == 0,
                         !writes))
        return;
    const uint64_t value = new_stamp();
    if (__builtin_expect(value && region->gates[element >> (RACE_GATE_BITS - size)] & 1U << plane,
                         1))
        *stamp = value;
    else
        epimesh_race_2.calls->access(address, (size_t)1 << size, writes, RACE_CALLER);
}

/* Returns whether that is all that the access needs. */
RACE_INLINE bool note_private(uintptr_t address, size_t bytes, bool writes)
{
    struct race_recent *const recent = epimesh_race_local.recent;
    if (__builtin_expect(!recent, 1))
        return true;
    const uint64_t stamp = new_stamp();
    if (!stamp || bytes > sizeof(uint64_t))
        return false;
    race_note_recent(
        race_recent_at(recent, address, writes),
        (struct race_recent){address, stamp, (uint32_t)bytes,
                             __atomic_load_n(&epimesh_race_2.frees, __ATOMIC_RELAXED)});
    return true;
}

RACE_INLINE void touch_range(const void *pointer, size_t bytes, bool writes)
{
    const uintptr_t address = (uintptr_t)pointer;
    if (__builtin_expect(race_is_watched(&epimesh_race_2, address, bytes), 0) ||
        !note_private(address, bytes, writes))
        epimesh_race_2.calls->access(address, bytes, writes, RACE_CALLER);
}

/* `size` is the logarithm of the bytes. */
RACE_INLINE void touch(const void *pointer, unsigned size, bool writes)
{
    const struct race_region *const heap = &epimesh_race_2.regions[0], *const globals = heap + 1;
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
    else if (race_is_watched(&epimesh_race_2, (uintptr_t)pointer, (size_t)1 << size))
        epimesh_race_2.calls->poll((uintptr_t)pointer, (size_t)1 << size, RACE_CALLER);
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
    if (epimesh_race_2.calls)
        epimesh_race_2.calls->note_code((uintptr_t)__tsan_init);
}
