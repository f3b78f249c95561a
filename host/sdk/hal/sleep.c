/*
 * The C library's sleeps, after which the cores catch up. They take the place of the C library's
 * because e-hal is linked before it, and they are weak because a program may have its own.
 */
#undef _FORTIFY_SOURCE /* it would define poll */
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "host/sdk/hal/catch_up.h"
#include "host/sdk/hal/seed.h"

enum {
    THOUSAND = 1000,
    MILLION = 1000 * 1000,
    LONGEST_PAUSE_NS = THOUSAND * MILLION, /* under a seed, for a sleep that ends by the clock */
};

struct host_wait {
    struct hal_catch_up catch_up;
    uint64_t began_ns;
};

static void begin(struct host_wait *wait)
{
    hal_catch_up_begin(&wait->catch_up, HAL_ALL_CORES);
    wait->began_ns = sim_now_ns();
}

/* On a busy machine a sleep lasts far longer than was asked, and the cores are not owed that. */
static void finish(struct host_wait *wait, const struct timespec *asked)
{
    const uint64_t took_ns = sim_now_ns() - wait->began_ns;
    const uint64_t asked_ns = sim_nanoseconds(*asked);
    hal_catch_up_finish(&wait->catch_up, asked_ns < took_ns ? asked_ns : took_ns);
    hal_seed_pause(asked_ns < LONGEST_PAUSE_NS ? asked_ns : LONGEST_PAUSE_NS);
    hal_note_sleep();
    hal_order_after_sleep();
}

/* Returns an error number. A sleep is a point at which a thread can be cancelled. */
static int system_sleep(clockid_t clock, int flags, const struct timespec *request,
                        struct timespec *remaining)
{
    const int saved = errno;
    int type = 0;
    /* NOLINTNEXTLINE(cert-pos47-c,concurrency-thread-canceltype-asynchronous) */
    pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, &type);
    const int failure = syscall(SYS_clock_nanosleep, clock, flags, request, remaining) ? errno : 0;
    pthread_setcanceltype(type, NULL);
    errno = saved;
    return failure;
}

static struct timespec duration(unsigned microseconds)
{
    return (struct timespec){(time_t)(microseconds / MILLION),
                             (long)(microseconds % MILLION) * THOUSAND};
}

static int sleep_natively(const struct timespec *request, struct timespec *remaining)
{
    return system_sleep(CLOCK_MONOTONIC, 0, request, remaining);
}

void hal_nap(unsigned microseconds)
{
    const struct timespec request = duration(microseconds);
    sim_token_sleep(&request, NULL, sleep_natively);
}

static int sleep_on(clockid_t clock, int flags, const struct timespec *request,
                    struct timespec *remaining)
{
    if (hal_is_seeded() && flags == 0) {
        const int failure = sim_token_sleep(request, remaining, sleep_natively);
        hal_order_after_sleep();
        return failure;
    }
    struct host_wait wait;
    begin(&wait);
    const int failure = system_sleep(clock, flags, request, remaining);
    if (!failure)
        finish(&wait, request);
    return failure;
}

static int sleep_for(const struct timespec *request, struct timespec *remaining)
{
    const int failure = sleep_on(CLOCK_MONOTONIC, 0, request, remaining);
    if (failure)
        errno = failure;
    return failure ? -1 : 0;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
SIM_INTERPOSES int clock_nanosleep(clockid_t clock, int flags, const struct timespec *request,
                                   struct timespec *remaining)
{
    return sleep_on(clock, flags, request, remaining);
}

SIM_INTERPOSES int nanosleep(const struct timespec *request, struct timespec *remaining)
{
    return sleep_for(request, remaining);
}

SIM_INTERPOSES int usleep(useconds_t microseconds)
{
    const struct timespec request = duration(microseconds);
    return sleep_for(&request, NULL);
}

SIM_INTERPOSES unsigned sleep(unsigned seconds)
{
    struct timespec left = {.tv_sec = seconds > INT32_MAX ? INT32_MAX : (time_t)seconds};
    return sleep_for(&left, &left) == 0 ? 0 : (unsigned)left.tv_sec;
}

/* These two are sleeps if they run out of time. */
SIM_INTERPOSES int poll(struct pollfd *fds, nfds_t count, int milliseconds)
{
    const struct timespec limit = {milliseconds / THOUSAND,
                                   (long)(milliseconds % THOUSAND) * MILLION};
    if (milliseconds <= 0)
        return ppoll(fds, count, milliseconds ? NULL : &limit, NULL);
    struct host_wait wait;
    begin(&wait);
    const int ready = ppoll(fds, count, &limit, NULL);
    if (ready == 0)
        finish(&wait, &limit);
    return ready;
}

SIM_INTERPOSES int select(int count, fd_set *restrict readable, fd_set *restrict writable,
                          fd_set *restrict exceptional, struct timeval *restrict timeout)
{
    if (!timeout)
        return pselect(count, readable, writable, exceptional, NULL, NULL);
    const struct timespec limit = {timeout->tv_sec + timeout->tv_usec / MILLION,
                                   timeout->tv_usec % MILLION * THOUSAND};
    if (limit.tv_sec <= 0 && limit.tv_nsec <= 0)
        return pselect(count, readable, writable, exceptional, &limit, NULL);
    struct host_wait wait;
    begin(&wait);
    const int ready = pselect(count, readable, writable, exceptional, &limit, NULL);
    /* Linux leaves the time that was not slept. */
    const int64_t left_us = (int64_t)timeout->tv_sec * MILLION + timeout->tv_usec -
                            (int64_t)((sim_now_ns() - wait.began_ns) / THOUSAND);
    *timeout = ready == 0 || left_us < 0
                   ? (struct timeval){0}
                   : (struct timeval){(time_t)(left_us / MILLION), (long)(left_us % MILLION)};
    if (ready == 0)
        finish(&wait, &limit);
    return ready;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
