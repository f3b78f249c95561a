/* Optimized loops run without their hooks, and must still be seen to the element: see loops.awk. */
#include "tests/race/cases.h"

enum {
    LENGTH = 300,
    PITCH = 9,
    LATER_US = 20000
};

static double reals[LENGTH], results[LENGTH], matrix[LENGTH * PITCH];
static float singles[LENGTH];
static char bytes[LENGTH];

static __attribute__((noinline)) double smooth(int from, int to)
{
    double sum = 0;
    for (long i = from; i < to; i++) {
        const double around = reals[i - 1] + reals[i + 1];
        results[i] = around / 2 - reals[i] * 3; /* RACE stored */
        sum += around;
    }
    return sum;
}

static __attribute__((noinline)) float weigh(int from, int to)
{
    float sum = 0;
    for (long i = from; i < to; i++) {
        const float weight = singles[i];
        sum += weight * (float)bytes[i]; /* RACE loaded */
    }
    return sum;
}

static __attribute__((noinline)) double sum_by(long stride)
{
    double sum = 0;
    for (long i = 0; i < LENGTH; i++)
        sum += matrix[i * stride]; /* RACE column */
    return sum;
}

static inline void add_up(double *total, const double *terms, long count)
{
    for (long i = 0; i < count; i++)
        *total += terms[i];
}

/* The total has no hook, and looks like a spilled register. But it is also one of the terms. */
static __attribute__((noinline)) double sum_into_a_term(long count)
{
    double terms[LENGTH];
    for (long i = 0; i < LENGTH; i++)
        terms[i] = reals[i];
    add_up(&terms[50], terms, count);
    return terms[50];
}

/* -fstack-clash-protection probes a large frame in a loop, and %rbp is still no frame pointer. */
static __attribute__((noinline)) double dot_in_a_large_frame(long count)
{
    char text[1 << 16];
    snprintf(text, sizeof text, "%ld", count);
    double sum = 0;
    for (long i = 0; i < count; i++)
        sum += reals[i] * results[i];
    return sum + (double)strlen(text);
}

CASE(arithmetic)
{
    for (int i = 0; i < LENGTH; i++)
        reals[i] = results[i] = i;
    sink = 100;
    EXPECT_EQ((long)sum_into_a_term(sink), 2 * (50 * 51 / 2) + (51 + 99) * 49 / 2);
    EXPECT_EQ((long)dot_in_a_large_frame(sink), 99 * 100 * 199 / 6 + 3);
}

/* At every place in a line and for many lengths, while PE 1 writes the elements on either side. */
CASE(stored_between_puts) /* cure: missing a barrier */
{
    for (int i = 0; i < LENGTH; i++) {
        reals[i] = singles[i] = (float)i;
        bytes[i] = 2;
    }
    for (int from = 2; from < 70; from++) {
        const int to = from + from * 37 % 220 + 1, total = (from + to - 1) * (to - from);
        shmem_barrier_all();
        if (me == 0) {
            EXPECT_EQ((long)smooth(from, to), total);
            EXPECT_EQ((long)weigh(from, to), total);
            EXPECT_EQ((long)results[from], -2 * from);
        }
        for (int side = 0; me == 1 && side < 2; side++) {
            const int outside = side ? to : from - 1,
                      inside = right || from < 69 ? outside : to - 1;
            shmem_double_p(&reals[side ? to + 1 : from - 2], side ? to + 1 : from - 2, 0);
            shmem_char_p(&bytes[outside], 2, 0);
            shmem_double_p(&results[inside], 0, 0); /* RACE */
            shmem_quiet();
        }
    }
}

/* The second loop follows a long run, so its first lap is deferred too. */
static void load_beside_put(int index, int late_pe)
{
    sink = (long)weigh(0, LENGTH); /* opens the gates */
    shmem_barrier_all();
    if (me == late_pe)
        usleep(LATER_US);
    if (me == 0) {
        sink = (long)weigh(150, LENGTH);
        sink = (long)weigh(3, 140);
    }
    barrier_if_right();
    if (me == 1)
        shmem_char_p(&bytes[index], 1, 0); /* RACE loaded */
}

CASE(loaded_first) /* cure: missing a barrier */
{
    load_beside_put(3, 1);
}

CASE(loaded_midway) /* cure: missing a barrier */
{
    load_beside_put(100, 1);
}

CASE(loaded_last) /* cure: missing a barrier */
{
    load_beside_put(139, 1);
}

CASE(loaded_after_the_put) /* cure: missing a barrier */
{
    load_beside_put(139, 0);
}

/* The gates ahead of a loop are opened together, but not that of the put which is still open. */
CASE(column_with_one_late_element) /* cure: missing a barrier */
{
    sink = (long)sum_by(1);
    sink = (long)sum_by(PITCH);
    shmem_barrier_all();
    if (me == 1)
        shmem_double_iput(matrix, reals, PITCH, 1, LENGTH, 0);
    shmem_barrier_all();
    if (me == 1)
        shmem_double_p(&matrix[40 * PITCH + right], 1, 0); /* RACE */
    if (me == 0) {
        usleep(LATER_US);
        sink = (long)sum_by(PITCH);
    }
}
