/* Programs that are right by the specification, and go wrong if a write is taken to have landed. */
#ifndef POSTED_SCENARIO_H
#define POSTED_SCENARIO_H

#include "libshmem/portable/extensions.h"
#include "libshmem/portable/inline.h"
#include "tests/chip/posted/network.h"
#include "tests/expect.h"
#include "tests/named_cases.h"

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

#endif
