/* The report of a fatal signal. */
#ifndef SIM_CHECK_CRASH_H
#define SIM_CHECK_CRASH_H

#include "sim/phrase.h"

/* An address map may set this to say why an address faulted. An empty phrase says nothing. */
extern struct sim_phrase (*sim_crash_explain)(const void *address);

#endif
