/* Commits the faults that its arguments name, in that order. After "fixed", it does each rightly.
 */
#include <shmemx.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/api/job.h"
#include "tests/named_cases.h"

enum {
    CELLS = 8
};

static int wrong = 1;
static long flag, first[CELLS], second[CELLS];

NAMED_CASE(overrun)
{
    long *cells = shmem_calloc(CELLS, sizeof *cells);
    for (int i = 0; i < 100; i++)
        shmem_long_p(&cells[CELLS - 1 + wrong], i, right); /* overrun */
    shmem_free(cells);
}

NAMED_CASE(stale)
{
    long *cells = shmem_calloc(CELLS, sizeof *cells);
    if (wrong)
        shmem_free(cells);
    shmem_long_p(cells, 1, right); /* stale */
}

NAMED_CASE(label)
{
    long *cells = shmem_calloc(1, sizeof *cells);
    shmemx_set_name(cells, "\"a\\\xff\xc3\t");
    shmem_long_put(cells, first, 2, right); /* label */
}

NAMED_CASE(sizes)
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

NAMED_CASE(overlap)
{
    sum_into(first);
    sum_into(second);
}

/* The last element of the neighbor's block, and the block after it, are where they should be. */
NAMED_CASE(uneven)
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

NAMED_CASE(stranger)
{
    shmem_long_p(&flag, 1, wrong ? -5 : right); /* stranger */
}

NAMED_CASE(hang)
{
    shmem_long_wait_until(&flag, SHMEM_CMP_GE, wrong); /* hang */
}

NAMED_CASE(crash)
{
    if (wrong)
        __builtin_trap(); /* crash */
}

NAMED_CASE(child)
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
    start_job();
    for (int i = 1; i < argc; i++) {
        wrong &= strcmp(argv[i], "fixed") != 0;
        if (find_case(argv[i]))
            find_case(argv[i])->run();
        shmem_barrier_all();
    }
    if (me == 0)
        puts("done");
    return finish_job();
}
