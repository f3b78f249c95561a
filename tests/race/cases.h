/*
 * Programs of many cases, for 4 PEs: `PROGRAM NAME wrong|right`. A case marks the two lines of the
 * race that it has when it is wrong, and a comment "cure:" gives part of the expected report.
 */
#ifndef TESTS_RACE_CASES_H
#define TESTS_RACE_CASES_H

#include <dlfcn.h>
#include <shmem.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/expect.h"

#define CASE(name)                                                                                 \
    void name(void);                                                                               \
    void name(void)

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
    EXPECT_EQ(argc, 3);
    void (*const run)(void) = (void (*)(void))dlsym(RTLD_DEFAULT, argv[1]);
    EXPECT(run);
    right = strcmp(argv[2], "right") == 0;
    int provided;
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided);
    me = shmem_my_pe();
    run();
    shmem_finalize();
    sink = data[0] + other[0] + flags[0] + lock + (long)signals[0];
    return 0;
}

#endif
