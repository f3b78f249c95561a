/*
 * Cores start together. On the chip, each has cleared its flags before a neighbour can get as far
 * as setting one; here one may run for milliseconds before the next has a CPU. So the other cores'
 * memory is closed at first, and a core's first access to it waits until each of them has also got
 * that far, has come to rest, or has worked for a few milliseconds.
 */
#ifndef SIM_CHIP_TOGETHER_H
#define SIM_CHIP_TOGETHER_H

/* Before main, and after sim_faults_install. It holds only programs that use e-lib. */
void sim_together_begin(void);

/* Opens the others' memory without waiting: a debugger would stop at the fault. */
void sim_together_end(void);

#endif
