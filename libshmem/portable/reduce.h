/* Reductions and scans. Every target gets the bits that combining in rank order gives. */
#ifndef LIBSHMEM_PORTABLE_REDUCE_H
#define LIBSHMEM_PORTABLE_REDUCE_H

#include "libshmem/portable/group.h"

void osh_reduce_in(const struct osh_group *group, port_offset dest, port_offset source,
                   size_t count, osh_kernel *kernel, sim_flags flags);

#endif
