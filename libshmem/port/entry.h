/*
 * The little of a port that the typed entry points see. The build picks the port by include path.
 *
 *   PORT_ENTER()   the first statement of an entry point: notes its name and its caller
 *   PORT_WORK(a)   optional: notes a pWrk, which the library has no use for
 *   PORT_KERNEL    attributes for a reduction's kernel
 */
#ifndef PORT_ENTRY_H
#define PORT_ENTRY_H

#include <stdbool.h>

#include "sim/abi/event.h"

/* Inlined into an entry point, where the size and the operation are constants. */
#define PORT_INLINE static inline __attribute__((always_inline))

/* The fast path for one element on the default context. One that returns false did nothing. */
PORT_INLINE bool port_put_word(void *dest, const void *source, size_t count, int pe,
                               sim_flags flags);
PORT_INLINE bool port_get_word(void *dest, const void *source, size_t count, int pe,
                               sim_flags flags);
PORT_INLINE bool port_atomic_word(const void *dest, const void *operands, void *fetched, int pe,
                                  sim_flags flags);

#include "port_entry.h"

#ifndef PORT_WORK
#define PORT_WORK(array) ((void)(array))
#endif

#endif
