/* One load or store, as plain.c and runs.c inline it. */
#ifndef SIM_TOOLS_RACE_HOOKS_TOUCH_H
#define SIM_TOOLS_RACE_HOOKS_TOUCH_H

#include "sim/tools/race/hooks/hooks.h"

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

#endif
