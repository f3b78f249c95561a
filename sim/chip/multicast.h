/*
 * Multicast stores. While a core's CONFIG has the multicast control mode, the top bits of an
 * address outside the mesh are an id, and a store goes to each other core whose MULTICAST register
 * has it. Nothing is mapped there, so the store faults. It then runs as a single step for each
 * listener, with that listener's page mapped at the address.
 */
#ifndef SIM_CHIP_MULTICAST_H
#define SIM_CHIP_MULTICAST_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

/* Before CONFIG gets this value. It refuses a listener's id at which this process has memory. */
void sim_multicast_prepare(uint32_t config);

/* For SIGSEGV: true if this is a multicast store, which should run again. */
bool sim_multicast_begin(const siginfo_t *info, ucontext_t *context);

/* For SIGTRAP: true if it ends one of those steps. */
bool sim_multicast_end_step(ucontext_t *context);

#endif
