/*
 * A job whose PEs run different executables. Its heap is symmetric, but a global has its place only
 * among the PEs that run the same one.
 */
#ifndef SIM_MEMORY_PROGRAMS_H
#define SIM_MEMORY_PROGRAMS_H

#include "sim/pe/hooks.h"

/* It has hooks only during shmem_init, and afterwards if the executables differ. */
extern struct sim_tool sim_programs_tool;

/*
 * Call this in shmem_init, before its barrier. If the executables then turn out to differ, each
 * later call that would take one's global for another's is refused.
 */
void sim_programs_announce(void);

/* False if the address lies in this executable, and PE `pe` runs another. */
bool sim_programs_share(const void *address, int pe);

#endif
