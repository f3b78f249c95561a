/* Assertions. A failed one prints its place and both values, and exits with 1. */
#ifndef TESTS_EXPECT_H
#define TESTS_EXPECT_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect_true(__FILE__, __LINE__, #condition, (condition))
#define EXPECT_EQ(actual, expected)                                                                \
    expect_equal(__FILE__, __LINE__, #actual, (long long)(actual), (long long)(expected))
#define EXPECT_LE(actual, limit)                                                                   \
    expect_at_most(__FILE__, __LINE__, #actual, (long long)(actual), (long long)(limit))
#define EXPECT_REAL_EQ(actual, expected)                                                           \
    expect_real_equal(__FILE__, __LINE__, #actual, (actual), (expected))
#define EXPECT_STR_EQ(actual, expected)                                                            \
    expect_string_equal(__FILE__, __LINE__, #actual, (actual), (expected))

#define EXPECT_REPORT(...) fprintf(stderr, __VA_ARGS__)

static inline void expect_true(const char *file, int line, const char *text, bool holds)
{
    if (holds)
        return;
    EXPECT_REPORT("%s:%d: expected %s\n", file, line, text);
    exit(1);
}

static inline void expect_equal(const char *file, int line, const char *text, long long actual,
                                long long expected)
{
    if (actual == expected)
        return;
    EXPECT_REPORT("%s:%d: %s is %lld, expected %lld\n", file, line, text, actual, expected);
    exit(1);
}

static inline void expect_at_most(const char *file, int line, const char *text, long long actual,
                                  long long limit)
{
    if (actual <= limit)
        return;
    EXPECT_REPORT("%s:%d: %s is %lld, expected at most %lld\n", file, line, text, actual, limit);
    exit(1);
}

static inline void expect_real_equal(const char *file, int line, const char *text, double actual,
                                     double expected)
{
    if (actual == expected)
        return;
    EXPECT_REPORT("%s:%d: %s is %.17g, expected %.17g\n", file, line, text, actual, expected);
    exit(1);
}

static inline void expect_string_equal(const char *file, int line, const char *text,
                                       const char *actual, const char *expected)
{
    if (strcmp(actual, expected) == 0)
        return;
    EXPECT_REPORT("%s:%d: %s is \"%s\", expected \"%s\"\n", file, line, text, actual, expected);
    exit(1);
}

#endif
