/* Commits the faults that its arguments name, in that order. After "fixed", it does each rightly.
 */
#include <shmem.h>
#include <shmemx.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/expect.h"

enum {
    CELLS = 8
};

static int me, right, wrong = 1;
static long flag, first[CELLS], second[CELLS];

static void overrun(void)
{
    long *cells = shmem_calloc(CELLS, sizeof *cells);
    for (int i = 0; i < 100; i++)
        shmem_long_p(&cells[CELLS - 1 + wrong], i, right); /* overrun */
    shmem_free(cells);
}

static void stale(void)
{
    long *cells = shmem_calloc(CELLS, sizeof *cells);
    if (wrong)
        shmem_free(cells);
    shmem_long_p(cells, 1, right); /* stale */
}

static void label(void)
{
    long *cells = shmem_calloc(1, sizeof *cells);
    shmemx_set_name(cells, "\"a\\\xff\xc3\t");
    shmem_long_put(cells, first, 2, right); /* label */
}

static void sizes(void)
{
    static const char *const settings[] = {"lots", "heaps", "lots"};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        shmem_finalize();
        setenv("SHMEM_SYMMETRIC_SIZE", settings[i], 1);
        shmem_init();
    }
}

static __attribute__((noinline)) void sum_into(long *cells)
{
    const size_t count = CELLS / 2;
    long *sums = cells + (wrong ? 1 : count);
    shmem_long_sum_reduce(SHMEM_TEAM_WORLD, sums, cells, count); /* overlap */
    shmem_barrier_all();
}

static void overlap(void)
{
    sum_into(first);
    sum_into(second);
}

/* The last element of the neighbor's block, and the block after it, are where they should be. */
static void uneven(void)
{
    const size_t own = 100 + 1000 * (size_t)(me * wrong),
                 theirs = 100 + 1000 * (size_t)(right * wrong);
    long *cells = shmem_calloc(own, sizeof *cells); /* uneven */
    long *after = shmem_calloc(1, sizeof *after);
    shmem_long_p(&cells[theirs - 1], 1, right);
    shmem_long_p(after, 2, right);
    shmem_barrier_all();
    EXPECT_EQ(cells[own - 1], 1);
    EXPECT_EQ(*after, 2);
}

static void stranger(void)
{
    shmem_long_p(&flag, 1, wrong ? -5 : right); /* stranger */
}

static void hang(void)
{
    shmem_long_wait_until(&flag, SHMEM_CMP_GE, wrong); /* hang */
}

static void crash(void)
{
    if (wrong)
        __builtin_trap(); /* crash */
}

static void child(void)
{
    if (fork() == 0) {
        if (wrong)
            shmem_quiet();
        _exit(0);
    }
    wait(NULL);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*commit)(void);
    } faults[] = {{"overrun", overrun}, {"stale", stale},       {"overlap", overlap},
                  {"uneven", uneven},   {"stranger", stranger}, {"hang", hang},
                  {"crash", crash},     {"child", child},       {"label", label},
                  {"sizes", sizes}};
    shmem_init();
    me = shmem_my_pe();
    right = (me + 1) % shmem_n_pes();
    for (int i = 1; i < argc; i++) {
        wrong &= strcmp(argv[i], "fixed") != 0;
        for (size_t at = 0; at < sizeof faults / sizeof *faults; at++)
            if (strcmp(argv[i], faults[at].name) == 0)
                faults[at].commit();
        shmem_barrier_all();
    }
    if (me == 0)
        puts("done");
    shmem_finalize();
    return 0;
}
