/* The library's own symmetric words, which the port places. All are zero at the start. */
#ifndef LIBSHMEM_PORTABLE_CONTROL_H
#define LIBSHMEM_PORTABLE_CONTROL_H

#include "libshmem/port/port.h"
#include "libshmem/portable/osh.h"

/* What a group needs on each member: a team's slot of the control words, or a user's pSync. */
struct osh_sync_words {
    uint8_t data, ready, release; /* the flags of tree.h */
    uint8_t arrived[13];          /* the barrier's flags: one for each child in its tree */
    uint32_t value[2];            /* what the member offers to a collect or a split */
};

struct osh_control {
    struct osh_sync_words predefined[2]; /* of the world and of the shared team */
};

extern struct osh_control osh_control;

static inline port_offset osh_control_offset(void)
{
    return port_control_offset(&osh_control, 0);
}

_Static_assert(sizeof(struct osh_sync_words) == OSH_SYNC_BYTES, "a pSync holds the words");

#endif
