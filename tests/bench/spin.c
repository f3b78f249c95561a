/*
 * Barriers that spin in the program's own code. Built with `oshcc --chip=e16 -DON_CORES`, it times
 * two of those and e_barrier. Built plainly, `spin COUNT` times the two on bare processes.
 */
#include <stdio.h>
#include <stdlib.h>

#include "timing.h"

enum {
    MOST_CORES = 64
};

struct flags {
    volatile long arrived[MOST_CORES], released, reached, next_rounds;
};

static int me, cores;
static struct flags *flags_of(int core);

static void spin_barrier(void)
{
    static long round;
    struct flags *const own = flags_of(me);
    flags_of(0)->arrived[me] = ++round;
    for (int core = 0; me == 0 && core < cores; core++)
        while (own->arrived[core] < round)
            continue;
    for (int core = 0; me == 0 && core < cores; core++)
        flags_of(core)->released = round;
    while (own->released < round)
        continue;
}

static __attribute__((noinline)) long load(const volatile long *flag)
{
    return *flag;
}

static __attribute__((noinline)) int count_arrivals(long round)
{
    int count = 0;
    for (int core = 0; core < cores; core++)
        count += load(&flags_of(core)->reached) >= round;
    return count;
}

/* A long loop, through several functions and over every core's flag. */
static void scan_barrier(void)
{
    const long round = ++flags_of(me)->reached;
    while (count_arrivals(round) < cores)
        continue;
}

static void measure(const char *name, void (*barrier)(void))
{
    for (long rounds = 1; rounds > 0;) {
        const double start = seconds_now();
        for (long round = 0; round < rounds; round++)
            barrier();
        const double seconds = seconds_now() - start;
        if (me == 0) {
            flags_of(0)->next_rounds = next_rounds(rounds, seconds);
            if (flags_of(0)->next_rounds == 0)
                printf("%s %g\n", name, seconds / (double)rounds);
        }
        barrier();
        rounds = flags_of(0)->next_rounds;
        barrier();
    }
}

#ifdef ON_CORES
#include <e_lib.h>

static struct flags flags;
static volatile e_barrier_t barriers[MOST_CORES], *targets[MOST_CORES];

static struct flags *flags_of(int core)
{
    const unsigned cols = e_group_config.group_cols;
    return e_get_global_address((unsigned)core / cols, (unsigned)core % cols, &flags);
}

static void library_barrier(void)
{
    e_barrier(barriers, targets);
}

int main(void)
{
    cores = (int)(e_group_config.group_rows * e_group_config.group_cols);
    me = (int)(e_group_config.core_row * e_group_config.group_cols + e_group_config.core_col);
    e_barrier_init(barriers, targets);
    measure("e_barrier", library_barrier);
    measure("spin", spin_barrier);
    measure("scan", scan_barrier);
}
#else
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static struct flags *shared;

static struct flags *flags_of(int core)
{
    return &shared[core];
}

int main(int argc, char **argv)
{
    cores = argc == 2 ? (int)strtol(argv[1], NULL, 10) : 0;
    shared = mmap(NULL, MOST_CORES * sizeof *shared, PROT_READ | PROT_WRITE,
                  MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (cores < 1 || cores > MOST_CORES || shared == MAP_FAILED) {
        fprintf(stderr, "usage: spin COUNT, which is 1 to %d\n", MOST_CORES);
        return 1;
    }
    for (me = cores - 1; me > 0 && fork() != 0;)
        me--;
    measure("spin", spin_barrier);
    measure("scan", scan_barrier);
    while (wait(NULL) > 0)
        continue;
}
#endif
