/* Programs that are right by the specification, and go wrong if a write is taken to have landed. */
#ifndef POSTED_SCENARIO_H
#define POSTED_SCENARIO_H

#include "libshmem/portable/extensions.h"
#include "libshmem/portable/inline.h"
#include "tests/chip/posted/network.h"
#include "tests/expect.h"

enum {
    CTX = SIM_CTX_DEFAULT,
    WORD = sizeof(uint64_t) | SIM_UNSIGNED, /* every variable is one */
    ROUNDS = 3,
};

extern int me, pes, left, right;

void put(uint64_t *dest, uint64_t value, int pe);
uint64_t get(const uint64_t *source, int pe);
uint64_t fetch_op(uint64_t *dest, sim_flags operation, uint64_t value, int pe);
void wait_for(const uint64_t *variable, uint64_t least);

void scenario_atomics(void);
void scenario_fetched(void);
void scenario_locks(void);
void scenario_placed_locks(void);
void scenario_quiet(void);
void scenario_pointers(void);
void scenario_signals(void);
void scenario_dma_puts(void);
void scenario_dma_gets(void);

void scenario_barriers(void);
void scenario_tree_barriers(void);
void scenario_broadcasts(void);
void scenario_reductions(void);
void scenario_collectives(void);
void scenario_teams(void);

#endif
