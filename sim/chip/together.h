/*
 * Cores start together. On the chip, each has cleared its flags before a neighbour can get as far
 * as setting one; here one may run for milliseconds before the next has a CPU. So the other cores'
 * memory is closed at first, and a core's first access to it waits until each of them has also got
 * that far, has come to rest, or has worked for a few milliseconds. A core that waits a
 * fixed time for the others to react is held in the same way.
 */
#ifndef SIM_CHIP_TOGETHER_H
#define SIM_CHIP_TOGETHER_H

#include <stdint.h>

/* Before main, and after sim_faults_install. It holds only programs that use e-lib. */
void sim_together_begin(void);

/* Opens the others' memory without waiting: a debugger would stop at the fault. */
void sim_together_end(void);

/* Calls `wait`, which lasts that many cycles, and then lets the other cores have had them too. */
void sim_together_pause(void (*wait)(unsigned timer), unsigned timer, uint32_t cycles);

#endif
