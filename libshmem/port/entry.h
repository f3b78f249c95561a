/*
 * The little of a port that the typed entry points see. The build picks the port by include path.
 *
 *   PORT_ENTER()   begins an entry point: notes its name and its caller
 *   PORT_WORK(a)   optional: notes a pWrk, which the library has no use for
 *   PORT_KERNEL    attributes for a reduction's kernel
 *   PORT_IN_PLACE  defined by a bare machine, whose entry points use portable/in_place.h
 *
 * Any other port defines port_put_word, port_get_word and port_atomic_word, for portable/inline.h:
 * the fast paths for one element on the default context. One that returns false did nothing. It
 * also defines port_fast_my_pe and port_fast_pe_count, which return false to ask for the full call.
 * Only those two run before PORT_ENTER, since programs call them in their innermost loops.
 */
#ifndef PORT_ENTRY_H
#define PORT_ENTRY_H

#include <stdbool.h>

#include "sim/abi/event.h"

/* Inlined into an entry point, where the size and the operation are constants. */
#define PORT_INLINE static inline __attribute__((always_inline))

#include "port_entry.h"

#ifndef PORT_WORK
#define PORT_WORK(array) ((void)(array))
#endif

#endif
