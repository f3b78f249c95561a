/* The simulator's port with the chip's limits; libshmem/port/port.h says what they mean. */
#ifndef PORT_EXACT_TYPES_H
#define PORT_EXACT_TYPES_H

#include <stdint.h>

typedef uint64_t port_offset;

enum {
    PORT_BARE = 0,
    PORT_POSTS_WRITES = 0,
    PORT_POSTED_PES = 1,
    PORT_DIRTY_BITS = 1,
    PORT_THREADS = 0,
    PORT_TEAMS = 16,
    PORT_CHUNK_BYTES = 48,
    PORT_TREE_BYTES = 256,
};

#endif
