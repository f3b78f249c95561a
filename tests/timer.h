/* POSIX timers, whose signals a program may be waiting for. */
#ifndef TESTS_TIMER_H
#define TESTS_TIMER_H

#include <signal.h>
#include <time.h>

#include "tests/expect.h"

/* With no delay, the timer is made but does not run. */
static inline void start_timer(clockid_t clock, int notify, int signal_number, long delay_ms)
{
    timer_t timer;
    struct sigevent event = {.sigev_notify = notify, .sigev_signo = signal_number};
    const struct itimerspec once = {.it_value = {delay_ms / 1000, delay_ms % 1000 * 1000000}};
    EXPECT(timer_create(clock, &event, &timer) == 0);
    EXPECT(timer_settime(timer, 0, &once, NULL) == 0);
}

#endif
