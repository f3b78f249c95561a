/* What the entry points share. They are templates: see types.table and libshmem/api/expand. */
#ifndef API_API_H
#define API_API_H

#include <pshmem.h>

#include "libshmem/portable/inline.h"

/* Here these are the routines, not the generic macros. */
#undef shmem_sync
#undef shmem_wait_until

/*
 * The routine is the weak symbol and its twin the alias. The other way round, backtraces and
 * __func__ would show the twin's name. The expander puts API_TWIN after each API definition.
 */
#define API_EXPORT __attribute__((visibility("default")))
#define API API_EXPORT __attribute__((weak))
#define API_TWIN(name) API_EXPORT __typeof__(name) p##name __attribute__((alias(#name)))

enum {
    API_CHAR_CLASS = (char)-1 > 0 ? SIM_UNSIGNED : SIM_SIGNED
};

#define API_TEAM(handle) (&(struct osh_members){.team = (osh_team)(handle)})
#define API_ACTIVE_SET(first, log, count, sync)                                                    \
    (&(struct osh_members){.start = (first),                                                       \
                           .log_stride = (log),                                                    \
                           .size = (count),                                                        \
                           .psync = (sync),                                                        \
                           .is_active_set = true})

#endif
