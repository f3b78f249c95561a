/*
 * The daemon's table of descriptors. It has two for every core, and copying those to each new
 * process, which then closes them, would make starting a mesh quadratic. So they are kept at the
 * top of the table, and a new process copies only the bottom.
 */
#ifndef HOST_DESCRIPTORS_H
#define HOST_DESCRIPTORS_H

#include "sim/segment/segment.h"

/* Raises the daemon's limit so that it can open `count` for its cores, and a few for itself. */
bool host_reserve_descriptors(size_t count, char error[SIM_ERROR_BYTES]);

/* Gives a descriptor that no child needs a higher number if it can. Returns its number. */
int host_raise_descriptor(int fd);

/* Whether a child should start out sharing the table. It then calls the next function first. */
bool host_descriptors_are_many(void);

/* In such a child: takes a copy of those up to `highest`, and of those that the user passed us. */
bool host_unshare_descriptors(int highest);

/* In a child: gives it the limit that the user set. */
void host_restore_descriptor_limit(void);

#endif
