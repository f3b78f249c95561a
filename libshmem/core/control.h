/* The library's own symmetric words, which the port places. All are zero at the start. */
#ifndef CORE_CONTROL_H
#define CORE_CONTROL_H

#include "libshmem/core/core.h"
#include "libshmem/port/port.h"

/* What a group needs on each member: a team's slot of the control words, or a user's pSync. */
struct core_sync_words {
    uint8_t flags[16]; /* one for each level of the mesh's tree */
    uint32_t value[2]; /* what the member offers to a collect or a split */
};

struct core_control {
    struct core_sync_words predefined[2]; /* of the world and of the shared team */
    uint8_t tokens[PORT_POSTED_PES];      /* by writer: see order.h */
};

extern struct core_control core_control;

static inline port_offset core_control_offset(void)
{
    return port_control_offset(&core_control, 0);
}

_Static_assert(sizeof(struct core_sync_words) == CORE_SYNC_BYTES, "a pSync holds the words");

#endif
