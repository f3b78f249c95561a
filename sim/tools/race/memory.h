/* Accesses by address: to this PE's symmetric or private memory, or through shmem_ptr. */
#ifndef SIM_TOOLS_RACE_MEMORY_H
#define SIM_TOOLS_RACE_MEMORY_H

#include "sim/tools/race/record.h"

/* `runs` pieces of `bytes`, `step` bytes apart. A negative step wraps. */
struct race_span {
    uintptr_t address;
    size_t bytes, runs, step;
};

static inline struct race_span race_span(const void *address, size_t bytes)
{
    return (struct race_span){(uintptr_t)address, bytes, 1, 0};
}

/* `runs` pieces of `count` elements, `stride` elements apart. */
struct race_span sim_race_strided(const void *address, size_t size, size_t count, size_t runs,
                                  ptrdiff_t stride);

bool sim_race_is_private(uintptr_t address);

/* This PE reads or writes the bytes now. */
void sim_race_touch(struct race_span span, race_kind kind, race_site site);

/* An operation has them as its local buffer. */
void sim_race_touch_later(struct race_span span, race_kind kind, race_ref buffer_use);

/* An operation reaches the bytes that its target has at this symmetric address. */
void sim_race_reach(struct race_span span, race_kind kind, race_ref operation);

/* This PE has read a flag there, without racing with those who write it. */
void sim_race_see(const void *address, size_t bytes);

#endif
