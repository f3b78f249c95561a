/* What the tests' core programs share. Each runs the case that its first argument names. */
#ifndef TESTS_EXACT_CORE_H
#define TESTS_EXACT_CORE_H

#include <e_lib.h>

#include "tests/expect.h"

#define CASE(function)                                                                             \
    {                                                                                              \
#function, function                                                                        \
    }

struct test_case {
    const char *name;
    void (*run)(void);
};

static volatile e_barrier_t barriers[64], *barrier_targets[64];

static inline unsigned core_count(void)
{
    return e_group_config.group_rows * e_group_config.group_cols;
}

static inline unsigned my_number(void)
{
    return e_group_config.core_row * e_group_config.group_cols + e_group_config.core_col;
}

static inline void *on_core(unsigned number, const volatile void *address)
{
    const unsigned cols = e_group_config.group_cols, wrapped = number % core_count();
    return e_get_global_address(wrapped / cols, wrapped % cols, (const void *)address);
}

static inline void meet(void)
{
    e_barrier(barriers, barrier_targets);
}

/* `cases` ends with an empty one. With no name, all of them run. */
static inline int run_cases(const struct test_case *cases, const char *name)
{
    int ran = 0;
    e_barrier_init(barriers, barrier_targets);
    for (; cases->name; cases++)
        if (!name || strcmp(name, cases->name) == 0) {
            cases->run();
            meet();
            ran++;
        }
    EXPECT(ran > 0);
    return 0;
}

#endif
