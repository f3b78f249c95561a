/* Makes one thread wait for another in a way that the detector does not count as order. */
#ifndef TESTS_RACE_UNSEEN_H
#define TESTS_RACE_UNSEEN_H

#include <unistd.h>

#include "tests/expect.h"

static int unseen[2];

__attribute__((constructor)) static void open_unseen(void)
{
    EXPECT_EQ(pipe(unseen), 0);
}

static inline void signal_unseen(void)
{
    EXPECT_EQ(write(unseen[1], "", 1), 1);
}

static inline void await_unseen(void)
{
    char byte;
    EXPECT_EQ(read(unseen[0], &byte, 1), 1);
}

#endif
