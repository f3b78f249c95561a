/* What the benchmark and its floor share. Each prints lines of "WORK SECONDS", for one round. */
#ifndef TESTS_BENCH_TIMING_H
#define TESTS_BENCH_TIMING_H

#include <time.h>

#include "rounds.h"

enum {
    LARGE_BYTES = 1 << 20,
    VECTOR_LENGTH = 4096 / sizeof(long),
};

static inline double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
