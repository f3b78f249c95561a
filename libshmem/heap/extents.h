/* The free parts of a range of offsets, in logarithmic time, kept outside that range. */
#ifndef LIBSHMEM_HEAP_EXTENTS_H
#define LIBSHMEM_HEAP_EXTENTS_H

#include <stdbool.h>
#include <stddef.h>

struct sim_extent {
    size_t offset, bytes;
};

/* All zero is empty. */
struct sim_extents {
    void *by_offset, *by_size;
    struct sim_extent top; /* ends where the range does, and is in neither tree */
};

/* Makes these bytes free, and joins them to their free neighbours. The range grows at its end. */
void sim_extents_give(struct sim_extents *extents, size_t offset, size_t bytes);

/* Takes the best fit, the lowest among equals, or else from the top. Alignment is a power of 2. */
bool sim_extents_take(struct sim_extents *extents, size_t alignment, size_t bytes, size_t *offset);

/* Takes exactly these bytes, if all are free. */
bool sim_extents_take_at(struct sim_extents *extents, size_t offset, size_t bytes);

void sim_extents_clear(struct sim_extents *extents);

#endif
