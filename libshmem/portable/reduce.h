/* Reductions and scans. Members are combined in rank order, so every target gets the same bits. */
#ifndef LIBSHMEM_PORTABLE_REDUCE_H
#define LIBSHMEM_PORTABLE_REDUCE_H

#include "libshmem/portable/group.h"

void osh_reduce_in(const struct osh_group *group, port_offset dest, port_offset source,
                   size_t count, osh_kernel *kernel, sim_flags flags);

#endif
