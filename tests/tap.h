/* TAP for unit tests in C. A case passes by returning; a failed assertion ends the program. */
#ifndef TESTS_TAP_H
#define TESTS_TAP_H

#include "tests/expect.h"

#define TAP_RUN(function) tap_run(#function, function)

static int tap_count;

static inline void tap_run(const char *name, void (*function)(void))
{
    function();
    printf("ok %d - %s\n", ++tap_count, name);
    fflush(stdout);
}

static inline int tap_finish(void)
{
    printf("1..%d\n", tap_count);
    return 0;
}

#endif
