/* Each litmus program has one ordering bug, whose two lines are marked RACE,
 * and exits with 1 when the bug gives it a wrong value. */
#ifndef TESTS_LITMUS_H
#define TESTS_LITMUS_H

#include <shmem.h>
#include <stdio.h>

enum {
    VALUE = 42
};

static inline void expect_value(const char *name, long actual, long expected)
{
    if (actual == expected)
        return;
    fprintf(stderr, "PE %d: %s is %ld, not %ld\n", shmem_my_pe(), name, actual, expected);
    shmem_global_exit(1);
}

#endif
