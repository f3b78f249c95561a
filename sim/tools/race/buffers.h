/* The records of private memory that non-blocking operations use as their local buffers. */
#ifndef SIM_TOOLS_RACE_BUFFERS_H
#define SIM_TOOLS_RACE_BUFFERS_H

#include "sim/tools/race/record.h"

/* Checks an access, and remembers it if it is an operation's. */
void sim_race_buffers_access(uintptr_t address, size_t bytes, const struct race_access *access);

/* For when every such operation is done. */
void sim_race_buffers_return(void);

bool sim_race_is_on_main_stack(uintptr_t address);

#endif
