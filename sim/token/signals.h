/*
 * One signal brings both the watchdog's word that a thread sleeps in a futex, and the ticks of the
 * thread's own CPU clock. Those come only while it runs, so they cut no system call short.
 */
#ifndef SIM_TOKEN_SIGNALS_H
#define SIM_TOKEN_SIGNALS_H

#include <signal.h>

#include "sim/token/thread.h"

/* Called at each tick outside the library, with the CPU time since the thread was last inside. */
extern void (*sim_signals_on_tick)(ucontext_t *context, uint64_t absent_us);

/*
 * ThreadSanitizer runs a handler later, on a copy of the registers. So there the signal is not
 * used, and the watchdog sets free a thread that waits or polls.
 */
bool sim_signals_are_deferred(void);

void sim_signals_install(void);

/*
 * The mask for a handler of ours. A tick would take the handler's code for the program's, and a
 * handler of the program's that left by longjmp would leave the ticks blocked.
 */
sigset_t sim_signals_held_back(void);

/* Lets the program's signals in again, before such a handler waits. */
void sim_signals_admit(const ucontext_t *context);

/* Ours, in this thread: programs block them all before starting another. A long wait needs them. */
void sim_signals_unblock(void);

void sim_signals_start_ticks(struct sim_thread *thread);
void sim_signals_stop_ticks(struct sim_thread *thread);

/* For the watchdog. False if the program has taken the signal for itself. */
bool sim_signals_park(struct sim_thread *thread, const struct sim_futex_call *call);

uint64_t sim_thread_cpu_us(const struct sim_thread *thread);

#endif
