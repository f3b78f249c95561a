/*
 * A thread that watches whichever thread of its process has the run token. It has that one parked
 * if it sleeps in a futex, and passes the token on once it has exited. If it stays away in any
 * other way, the watchdog delivers its pending operations and lets it run out of turn, so that the
 * job goes on.
 */
#ifndef SIM_TOKEN_WATCHDOG_H
#define SIM_TOKEN_WATCHDOG_H

#include "sim/token/thread.h"

/* False, with errno, if it cannot. */
bool sim_watchdog_start(void);

uint64_t sim_watchdog_cpu_ns(void);

/* A thread has got the token; null as the token leaves it. */
void sim_watchdog_follow(struct sim_thread *thread);
bool sim_watchdog_follows(const struct sim_thread *thread);

void sim_watchdog_enter_library(struct sim_thread *thread);
void sim_watchdog_leave_library(struct sim_thread *thread);

/* Has it look at once. */
void sim_watchdog_alert(void);

#endif
