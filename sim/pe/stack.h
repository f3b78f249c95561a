/* Capturing the calling thread's stack. Signal handlers may too. */
#ifndef SIM_PE_STACK_H
#define SIM_PE_STACK_H

#include "sim/abi/stack.h"

/*
 * The stack from the return address `site` outwards. Null if `site` is not on it, or if this PE has
 * kept too many stacks already. It lasts as long as the process, and a thread gets the same pointer
 * for the same stack. Only a stack that was not seen lately takes more than a few loads a frame.
 */
const struct sim_stack *sim_stack_capture(const void *site);

/* A lasting copy of a stack that was put together elsewhere, from this process's addresses. */
const struct sim_stack *sim_stack_keep(const struct sim_stack *stack);

#endif
