/* Cores that poll for long enough to get poll points, which must change nothing that they see. */
#include <errno.h>

#include "tests/exact/core.h"

enum {
    LAPS = 200,
    LONG_COUNT = 30000000
};

static volatile int tokens[2];
static int count;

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
    count++;
}

static __attribute__((noinline)) int is_done(void)
{
    return count == LONG_COUNT;
}

/* Only memory shows that this loop gets anywhere. A yield in each lap would outlast the time limit.
 */
static void counting(void)
{
    ring();
    for (; my_number() == 0 && !is_done(); advance())
        load(tokens);
}

static void misaligned(void)
{
    ring();
    load((const volatile int *)((const volatile char *)tokens + (my_number() == 1)));
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {CASE(ring), CASE(counting), CASE(misaligned), {0}};
    return run_cases(cases, argc > 1 ? argv[1] : "ring");
}
