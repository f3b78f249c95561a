/* Maps shared memory between guard pages, so that a run past a neighbouring block faults. */
#ifndef SIM_SEGMENT_MAPPING_H
#define SIM_SEGMENT_MAPPING_H

#include <stddef.h>
#include <stdint.h>

enum {
    SIM_GUARD_BYTES = 1 << 16 /* a multiple of every page size */
};

/* Readable, writable, and left out of core dumps. `hint` may be 0. Null with errno on failure. */
void *sim_mapping_open(int fd, uint64_t at, size_t bytes, uintptr_t hint);

/* The same, at a multiple of `alignment`, a power of two. */
void *sim_mapping_open_aligned(int fd, uint64_t at, size_t bytes, size_t alignment);

/* Unmaps the guards too. */
void sim_mapping_close(void *base, size_t bytes);

#endif
