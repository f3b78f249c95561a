/* Reductions and scans. Members are combined in rank order, so every target gets the same bits. */
#ifndef CORE_REDUCE_H
#define CORE_REDUCE_H

#include "libshmem/core/group.h"

void core_reduce_in(const struct core_group *group, port_offset dest, port_offset source,
                    size_t count, core_kernel *kernel, sim_how how);

#endif
