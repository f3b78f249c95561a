/*
 * The main of a unit test in C, which runs each NAMED_CASE in the file's order and prints TAP. A
 * case passes by returning; a failed assertion ends the program. A constructor can set things up.
 */
#ifndef TESTS_TAP_H
#define TESTS_TAP_H

#include "tests/expect.h"
#include "tests/named_cases.h"

static int by_line(const void *a, const void *b)
{
    return ((const struct named_case *)a)->line - ((const struct named_case *)b)->line;
}

int main(void)
{
    const size_t count = (size_t)(named_cases_end - named_cases);
    qsort(named_cases, count, sizeof *named_cases, by_line);
    printf("1..%zu\n", count);
    for (size_t i = 0; i < count; i++) {
        fflush(stdout);
        named_cases[i].run();
        printf("ok %zu - %s\n", i + 1, named_cases[i].name);
    }
    return 0;
}

#endif
