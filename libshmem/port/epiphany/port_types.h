/* The chip; libshmem/port/port.h says what these are. */
#ifndef PORT_EPIPHANY_TYPES_H
#define PORT_EPIPHANY_TYPES_H

#include <stdint.h>

#include "libshmem/port/epiphany/mailbox.h"

typedef uintptr_t port_offset; /* a local address */

#ifdef __epiphany__
#define PORT_DIRTY_REGISTER "r28" /* see chip.h */
#endif

enum {
    PORT_BARE = 1,
    PORT_POSTS_WRITES = 1,
    PORT_POSTED_PES = MAILBOX_PES,
    PORT_DIRTY_BITS = 32,
    PORT_THREADS = 0,
    PORT_TEAMS = 16,
    PORT_CHUNK_BYTES = 32,
    PORT_TREE_BYTES = 256,
};

#endif
