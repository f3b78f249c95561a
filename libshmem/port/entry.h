/*
 * The little of a port that the typed entry points see. The build picks the port by include path.
 *
 *   PORT_ENTER()   the first statement of an entry point: notes its name and its caller
 *   PORT_WORK(a)   optional: notes a pWrk, which the library has no use for
 *   PORT_KERNEL    attributes for a reduction's kernel
 */
#ifndef PORT_ENTRY_H
#define PORT_ENTRY_H

#include "port_entry.h"

#ifndef PORT_WORK
#define PORT_WORK(array) ((void)(array))
#endif

#endif
