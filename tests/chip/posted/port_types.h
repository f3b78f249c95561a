/* A port whose writes are posted; libshmem/port/port.h says what these are. */
#ifndef POSTED_PORT_TYPES_H
#define POSTED_PORT_TYPES_H

#include "tests/chip/posted/network.h"

typedef uintptr_t port_offset;

enum {
    PORT_BARE = 1,
    PORT_POSTS_WRITES = POSTED_DRAINS, /* 0 lies to the core, which then leaves its drains out */
    PORT_POSTED_PES = NETWORK_MOST_PES,
    PORT_DIRTY_BITS = 4, /* so that PEs share them, as on a chip of 64 */
    PORT_THREADS = 0,
    PORT_TEAMS = 8,
    PORT_CHUNK_BYTES = 48,
    PORT_TREE_BYTES = 32,
};

#endif
