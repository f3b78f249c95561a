#include "host/sdk/hal/stop.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "sim/segment/launch.h"

/* Its exit handlers might wait for the cores, which are gone. */
static void stop(int number, siginfo_t *info, void *context)
{
    (void)context;
    fflush(NULL); /* NOLINT(bugprone-signal-handler,cert-sig30-c): or its last output is lost */
    _exit(info->si_code == SI_QUEUE ? info->si_value.sival_int : 128 + number);
}

void hal_stop_when_told(void)
{
    const struct sigaction action = {.sa_sigaction = stop, .sa_flags = SA_SIGINFO};
    struct sigaction before;
    if (sigaction(SIM_QUIT_SIGNAL, NULL, &before) == 0 && before.sa_handler == SIG_DFL)
        sigaction(SIM_QUIT_SIGNAL, &action, NULL);
}
