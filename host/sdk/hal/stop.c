/* A finding that stops the whole run ends the host too. Its board sends the status by a signal. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "host/sdk/hal/hal.h"
#include "sim/segment/launch.h"
#include "sim/util/safe_point.h"

static timer_t retry;
static bool can_retry;

/* Its exit handlers might wait for the cores, which are gone. */
static void stop(int number, siginfo_t *info, void *context)
{
    static __thread struct sim_looks looks;
    static volatile sig_atomic_t status;
    const int saved = errno;
    if (!status)
        status = info->si_code == SI_QUEUE ? info->si_value.sival_int : 128 + number;
    const enum sim_safety safety = sim_safe_point_look(&looks, context);
    const struct itimerspec soon = {.it_value.tv_nsec = (long)looks.wait_us * 1000};
    if (safety == SIM_SAFE_NOW)
        fflush(NULL); /* NOLINT(bugprone-signal-handler,cert-sig30-c): or its last output is lost */
    if (safety != SIM_SAFE_LATER || !can_retry || timer_settime(retry, 0, &soon, NULL) != 0)
        _exit(status);
    errno = saved;
}

void hal_stop_when_told(void)
{
    const struct sigaction action = {.sa_sigaction = stop, .sa_flags = SA_SIGINFO | SA_RESTART};
    struct sigevent again = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIM_QUIT_SIGNAL};
    struct sigaction before;
    if (sigaction(SIM_QUIT_SIGNAL, NULL, &before) != 0 || before.sa_handler != SIG_DFL)
        return;
    can_retry = timer_create(CLOCK_MONOTONIC, &again, &retry) == 0;
    sigaction(SIM_QUIT_SIGNAL, &action, NULL);
}
