/* A core's interrupt controller, and its access to any core's registers. */
#ifndef SIM_CHIP_INTERRUPTS_H
#define SIM_CHIP_INTERRUPTS_H

#include "sim/sync/wait.h"

void sim_interrupts_install(void);

/* As main finds them: all but SYNC masked, and none being served. */
void sim_interrupts_reset(void);

void sim_interrupts_attach(unsigned interrupt, void (*handler)(void));
void sim_interrupts_enable(bool enabled);

/* No interrupt is handled between these, and the core does not halt. They nest. */
void sim_interrupts_hold(void);
void sim_interrupts_release(void);

/* Raises one of the core's own, once the program could have reached an `idle` that follows. */
void sim_interrupts_raise_soon(unsigned interrupt);

/* Calls a function as late as that, with interrupts held. */
void sim_interrupts_do_soon(void (*action)(void));

/* Delays in the same way the interrupt of a timer that has just been set. */
void sim_interrupts_put_off(void);

/* The program is about to see that a timer or a DMA has finished, so its interrupt is due. */
void sim_interrupts_catch_up(void);

/* For --seed: the cycle by which to catch up, or 0; and whether to hold and release before that. */
uint64_t sim_interrupts_deadline(void);
bool sim_interrupts_need_service(void);

/* How many handlers have returned. It wraps. */
uint32_t sim_interrupts_served(void);

/* sim_wait, but no deadlock while a timer may yet interrupt it. */
void sim_interrupts_wait(const struct sim_wait *wait);

/* Ends a hold, and sleeps until an interrupt has been served: one that came during it counts. */
void sim_interrupts_release_and_idle(void);

/* Sleeps until a timer has run out or been stopped. */
void sim_interrupts_await_timer(unsigned timer);

/* These take a register's local or global address, and end the job if it is refused. */
uint32_t sim_exact_read_register(uintptr_t address);
void sim_exact_write_register(uintptr_t address, uint32_t value);

#endif
