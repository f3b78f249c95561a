/* Cores that poll for long enough to get poll points, which must change nothing that they see. */
#include <errno.h>
#include <stdlib.h>

#include "tests/exact/core.h"

enum {
    LAPS = 200,
    LONG_COUNT = 3000000
};

static volatile int tokens[2];
static int *count;

static __attribute__((noinline)) int load(const volatile int *place)
{
    return *place;
}

static void ring(void)
{
    float sum = 0;
    errno = EDOM;
    for (int lap = 1; lap <= LAPS; lap++) {
        while (load(tokens) < lap - (my_number() == 0))
            continue;
        sum += (float)lap;
        *(volatile int *)on_core(my_number() + 1, tokens) = lap;
    }
    EXPECT(2 * sum == LAPS * (LAPS + 1) && errno == EDOM);
}

static __attribute__((noinline)) void advance(void)
{
    ++*count;
}

static __attribute__((noinline)) int is_done(void)
{
    return *count == LONG_COUNT;
}

/* At -O0, it leaves no trace of the count in a register. */
static int work(void)
{
    return tokens[0] * tokens[1] + tokens[0] * tokens[1];
}

/* Only memory shows that this loop gets anywhere. A yield in each lap would outlast the time limit.
 */
static void count_at(int *place)
{
    count = place;
    for (; my_number() == 0 && !is_done(); advance())
        work();
}

static void counting(void)
{
    static int global;
    ring();
    count_at(&global);
}

static void counting_in_dram(void)
{
    count_at((int *)0x8f000000);
}

static void counting_in_block(void)
{
    int *const block = calloc(1, sizeof *block);
    count_at(block);
    free(block);
}

static void counting_in_large_frame(void)
{
    int array[1000] = {0};
    count_at(&array[999]);
}

static void misaligned(void)
{
    ring();
    load((const volatile int *)((const volatile char *)tokens + (my_number() == 1)));
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {CASE(ring),
                                             CASE(counting),
                                             CASE(counting_in_dram),
                                             CASE(counting_in_block),
                                             CASE(counting_in_large_frame),
                                             CASE(misaligned),
                                             {0}};
    return run_cases(cases, argc > 1 ? argv[1] : "ring");
}
