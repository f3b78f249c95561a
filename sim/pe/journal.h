/* Keeping sim/abi/journal.h. Threads take no lock: at worst a report has a call out of place. */
#ifndef SIM_PE_JOURNAL_H
#define SIM_PE_JOURNAL_H

#include "sim/abi/journal.h"
#include "sim/memory/blocks.h"

extern struct sim_journal sim_journal __attribute__((visibility("hidden")));

/* The call in sim_call is a collective. */
void sim_journal_collective(void);

/* The block is new, or has a new size. Its caller holds the blocks' mutex. */
void sim_journal_block(const struct sim_block *block);

#endif
