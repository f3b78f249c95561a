/*
 * Programs of many cases, for 4 PEs: `PROGRAM NAME wrong|right`. A case marks the two lines of the
 * race that it has when it is wrong, and a comment "cure:" gives part of the expected report.
 */
#ifndef TESTS_RACE_CASES_H
#define TESTS_RACE_CASES_H

#include <shmem.h>
#include <unistd.h>

#include "tests/expect.h"
#include "tests/named_cases.h"

#define CASE NAMED_CASE

enum {
    PES = 4,
    COUNT = 40
};

static int me;
static bool right;
static long data[COUNT], other[COUNT], flags[PES], lock;
static uint64_t signals[2];
static volatile long sink;

static inline void barrier_if_right(void)
{
    if (right)
        shmem_barrier_all();
}

static inline void fence_if_right(void)
{
    if (right)
        shmem_fence();
}

int main(int argc, char **argv)
{
    EXPECT(argc == 3 && find_case(argv[1]));
    right = strcmp(argv[2], "right") == 0;
    int provided;
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided);
    me = shmem_my_pe();
    find_case(argv[1])->run();
    shmem_finalize();
    sink = data[0] + other[0] + flags[0] + lock + (long)signals[0];
    return 0;
}

#endif
