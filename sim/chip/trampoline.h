/* Keeping backtraces whole across a signal handler. */
#ifndef SIM_CHIP_TRAMPOLINE_H
#define SIM_CHIP_TRAMPOLINE_H

/* Makes the SA_SIGINFO handlers that are installed now return through code of our own. */
void sim_trampoline_install(void);

#endif
