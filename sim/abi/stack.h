/* A thread's stack, as a PE keeps it in its own memory, from where the daemon copies it. */
#ifndef SIM_ABI_STACK_H
#define SIM_ABI_STACK_H

#include <stdint.h>

enum {
    SIM_STACK_DEPTH = 24
};

/* Return addresses, innermost first: a call's site, its caller's, and so on. The rest are 0. */
struct sim_stack {
    uint64_t returns[SIM_STACK_DEPTH];
};

#endif
