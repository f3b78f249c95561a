/* What the benchmark and its floor share. Each prints lines of "WORK SECONDS", for one round. */
#ifndef TESTS_BENCH_TIMING_H
#define TESTS_BENCH_TIMING_H

#include <time.h>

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

/* How many rounds to time next, after so many took so long; 0 if that was long enough. */
static inline long next_rounds(long rounds, double seconds)
{
    const double enough = 0.1;
    if (seconds >= enough && rounds > 1) /* the first round is the warm-up */
        return 0;
    return seconds < enough / 8 ? rounds * 8 : rounds * 2;
}

#endif
