/* The free parts of a range of offsets, in logarithmic time, kept outside that range. */
#ifndef LIBSHMEM_HEAP_EXTENTS_H
#define LIBSHMEM_HEAP_EXTENTS_H

#include <stdbool.h>
#include <stddef.h>

/* All zero is empty. */
struct sim_extents {
    void *by_offset, *by_size;
};

/* Makes these bytes free, and joins them to their free neighbours. */
void sim_extents_give(struct sim_extents *extents, size_t offset, size_t bytes);

/* Takes the best fit, the lowest among equals. `alignment` is a power of two. */
bool sim_extents_take(struct sim_extents *extents, size_t alignment, size_t bytes, size_t *offset);

/* Takes exactly these bytes, if all are free. */
bool sim_extents_take_at(struct sim_extents *extents, size_t offset, size_t bytes);

void sim_extents_clear(struct sim_extents *extents);

#endif
