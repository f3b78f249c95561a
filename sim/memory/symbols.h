/* The executable's variables, as its symbol table gives them. */
#ifndef SIM_MEMORY_SYMBOLS_H
#define SIM_MEMORY_SYMBOLS_H

#include "sim/memory/blocks.h"

/*
 * Lists those whose end is certain, by address and without overlaps, and returns how many there
 * are. A stripped program has only those that it exports. The first call reads the file.
 */
size_t sim_symbols_read(struct sim_span **variables);

#endif
