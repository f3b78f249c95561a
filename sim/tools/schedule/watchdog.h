/*
 * A thread that keeps the job going when the PE with the run token does not come back to the
 * library: it may be polling a variable, or asleep. The watchdog then delivers its pending
 * operations, and passes the token on.
 */
#ifndef SIM_TOOLS_SCHEDULE_WATCHDOG_H
#define SIM_TOOLS_SCHEDULE_WATCHDOG_H

/* These are for the main thread, which is the only one that is scheduled. */
void sim_watchdog_start(void);
void sim_watchdog_enter_library(void);
void sim_watchdog_leave_library(void);

/* Says once for the job, on standard error, that this PE has cost it its repeatability. */
void sim_watchdog_warn(const char *what_it_did);

#endif
