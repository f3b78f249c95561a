/* The sleeps, which take their turn under --seed. See sim/token/libc.c. */
#include <errno.h>
#include <threads.h>
#include <unistd.h>

#include "sim/token/run_token.h"
#include "sim/util/attributes.h"

enum {
    MILLION = 1000 * 1000
};

static int sleep_natively(const struct timespec *request, struct timespec *remaining)
{
    return clock_nanosleep(CLOCK_MONOTONIC, 0, request, remaining);
}

static int sleep_for(const struct timespec *request, struct timespec *remaining)
{
    const int failure = sim_token_sleep(request, remaining, sleep_natively);
    if (failure)
        errno = failure;
    return failure ? -1 : 0;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
SIM_INTERPOSES int nanosleep(const struct timespec *request, struct timespec *remaining)
{
    return sleep_for(request, remaining);
}

SIM_INTERPOSES int thrd_sleep(const struct timespec *request, struct timespec *remaining)
{
    const int failure = sim_token_sleep(request, remaining, sleep_natively);
    return failure == 0 ? 0 : failure == EINTR ? -1 : -2;
}

SIM_INTERPOSES int usleep(useconds_t microseconds)
{
    const struct timespec request = {(time_t)(microseconds / MILLION),
                                     (long)(microseconds % MILLION) * 1000};
    return sleep_for(&request, NULL);
}

SIM_INTERPOSES unsigned sleep(unsigned seconds)
{
    struct timespec left = {.tv_sec = seconds > INT32_MAX ? INT32_MAX : (time_t)seconds};
    return sleep_for(&left, &left) == 0 ? 0 : (unsigned)left.tv_sec;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
