/*
 * The clock that keeps a core which spins on a flag from stalling the rest. Each tick sets the
 * next: a periodic timer could leave the program no time between them.
 */
#ifndef SIM_CHIP_TICK_H
#define SIM_CHIP_TICK_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

/* Ticks are SIM_INTERRUPT_SIGNAL, the only member of this set. */
const sigset_t *sim_tick_signals(void);

void sim_tick_start(void);

/* As the last tick found it. */
bool sim_tick_is_debugged(void);

/* A hash of the interrupted program's registers and stack. */
uint32_t sim_tick_state(const ucontext_t *context);

/* For a tick that found the program running: lets other cores run. */
void sim_tick_share_cpu(ucontext_t *context);

/* A yield in a wait of the library's. A tick that comes during it does not take it for a spin. */
void sim_tick_yield(void);

/* For a tick that found it asleep: the next comes later, but by the cycle `alarm` if not 0. */
void sim_tick_slow_down(uint64_t alarm);

/* The program runs again. */
void sim_tick_resume(void);

#endif
