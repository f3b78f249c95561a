/* The chip's printf against the host's. */
#include <float.h>
#include <limits.h>
#include <math.h>

#include "libshmem/port/epiphany/libc/format.h"
#include "tests/random.h"
#include "tests/tap.h"

static char ours[1024];

static void put(const struct format_sink *sink, char character)
{
    EXPECT_LE(sink->count, sizeof ours - 2);
    ours[sink->count] = character;
}

static void __attribute__((format(printf, 1, 2))) same(const char *format, ...)
{
    char theirs[sizeof ours];
    struct format_sink sink = {put, 0};
    va_list arguments;
    va_start(arguments, format);
    const int count = chip_format(&sink, format, arguments);
    const int expected = vsnprintf(theirs, sizeof theirs, format, arguments);
    va_end(arguments);
    ours[count] = '\0';
    if (strcmp(ours, theirs) != 0)
        printf("# the format is %s\n", format);
    EXPECT_STR_EQ(ours, theirs);
    EXPECT_EQ(count, expected);
}

NAMED_CASE(text_and_characters)
{
    same("plain 100%% %c%3c%-3c|", 'a', 'B', 'c');
    same("%s %8s %-8s| %.2s %.0s|%*s|%.*s", "a", "bc", "def", "ghi", "j", -4, "k", -1, "lmn");
    same("%p %20p", (void *)ours, (void *)ours);
}

NAMED_CASE(integers_at_their_limits)
{
    same("%d %d %u %i", INT_MIN, INT_MAX, UINT_MAX, 0);
    same("%lld %llu %llo %llX", LLONG_MIN, ULLONG_MAX, ULLONG_MAX, ULLONG_MAX);
    same("%hhd %hhu %hd %hu", (signed char)-1, (unsigned char)200, (short)-2, USHRT_MAX);
    same("%zu %td %jd %ld", SIZE_MAX, PTRDIFF_MIN, INTMAX_MIN, LONG_MIN);
    same("%.0d|%#.0o|%#x|%#o", 0, 0U, 0U, 0U);
}

NAMED_CASE(reals_at_their_limits)
{
    same("%e %e %e %g", DBL_MAX, DBL_MIN, DBL_TRUE_MIN, DBL_TRUE_MIN);
    same("%f %e %g %f %#g", 0.0, 0.0, 0.0, -0.0, 0.0);
    same("%f %E %08g %+f", INFINITY, -INFINITY, NAN, INFINITY);
    same("%.0f %.0f %.0f %.1f %.2f %.0f %.0f", 0.5, 1.5, 2.5, 0.25, 9.999, 0.05, 0.95);
    same("%g %g %g %g %g", 100000.0, 999999.5, 0.0001, 0.00001, 1e100);
}

#pragma GCC diagnostic ignored "-Wformat-nonliteral"

static void make_format(struct random *random, char format[static 16], const char *ending)
{
    char *at = format;
    *at++ = '%';
    for (const char *flag = "-+ #0"; *flag; flag++)
        if (random_below(random, 4) == 0)
            *at++ = *flag;
    snprintf(at, 10, "*.*%s", ending);
}

NAMED_CASE(random_conversions)
{
    static const char *const integers[] = {"lld", "llu", "llo", "llx", "llX"};
    static const char *const reals[] = {"f", "e", "E", "g", "G"};
    struct random random = {1};
    for (int round = 0; round < 5000; round++) {
        char format[16];
        const int width = random_between(&random, -30, 30);
        const int precision = random_between(&random, -3, 18);
        const unsigned shift = random_below(&random, 64);
        const long long value = (long long)random_next(&random) >> shift;
        make_format(&random, format, integers[random_below(&random, 5)]);
        same(format, width, precision, value);
        make_format(&random, format, reals[random_below(&random, 5)]);
        same(format, width, precision, ldexp((double)value, random_between(&random, -80, 0)));
        same("%.17g", ldexp((double)value, random_between(&random, -1100, 950)));
    }
}
