/* Reductions and scans. Every target gets the bits that combining in rank order gives. */
#ifndef LIBSHMEM_PORTABLE_REDUCE_H
#define LIBSHMEM_PORTABLE_REDUCE_H

#include "libshmem/portable/group.h"

void osh_reduce_in(const struct osh_group *group, const struct osh_fold *fold, sim_flags flags);

#endif
