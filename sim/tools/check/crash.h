/* The report of a fatal signal. */
#ifndef SIM_TOOLS_CHECK_CRASH_H
#define SIM_TOOLS_CHECK_CRASH_H

#include "sim/segment/segment.h"
#include "sim/util/string.h"

/* An address map may set this to say why an address faulted. An empty phrase says nothing. */
extern struct sim_string (*sim_crash_explain)(const void *address);

/* Likewise, why it has no memory for all of a call's buffer. False says nothing. */
extern bool (*sim_range_explain)(uintptr_t address, size_t bytes, char reason[SIM_ERROR_BYTES]);

#endif
