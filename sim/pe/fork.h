/* A child that a core forks gets private globals and a private heap, and is no PE. */
#ifndef SIM_PE_FORK_H
#define SIM_PE_FORK_H

/* Call it early: the first handlers registered are the last before a fork and the first after. */
void sim_fork_install(void);

#endif
