/* The system's clocks, in nanoseconds. */
#ifndef SIM_UTIL_CLOCK_H
#define SIM_UTIL_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline uint64_t sim_nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

/* 0 if the clock is gone, as a process's is once it has been reaped. */
static inline uint64_t sim_clock_ns(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return sim_nanoseconds(now);
}

static inline uint64_t sim_now_ns(void)
{
    return sim_clock_ns(CLOCK_MONOTONIC);
}

#endif
