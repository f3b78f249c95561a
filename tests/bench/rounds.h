/* Apart from timing.h, whose clock the chip lacks. */
#ifndef TESTS_BENCH_ROUNDS_H
#define TESTS_BENCH_ROUNDS_H

/* How many rounds to time next, after so many took so long; 0 if that was long enough. */
static inline long next_rounds(long rounds, double seconds)
{
    const double enough = 0.1;
    if (seconds >= enough && rounds > 1) /* the first round is the warm-up */
        return 0;
    return seconds < enough / 8 ? rounds * 8 : rounds * 2;
}

#endif
