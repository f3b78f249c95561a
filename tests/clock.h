#ifndef TESTS_CLOCK_H
#define TESTS_CLOCK_H

#include <time.h>

static inline long long nanoseconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

#endif
