/* The simulator's sizes; libshmem/port/port.h says what they mean. */
#ifndef PORT_SIM_TYPES_H
#define PORT_SIM_TYPES_H

#include <stdint.h>

typedef uint64_t port_offset;

enum {
    PORT_BARE = 0,
    PORT_POSTS_WRITES = 0,
    PORT_POSTED_PES = 1,
    PORT_DIRTY_BITS = 1,
    PORT_THREADS = 1,
    PORT_TEAMS = 1024,
    PORT_CHUNK_BYTES = 4032,
    PORT_TREE_BYTES = 4096,
};

#endif
