/* Saturating size arithmetic, against the same sums in wider integers. */
#include "sim/util/size.h"
#include "tests/random.h"
#include "tests/tap.h"

#ifdef __SIZEOF_INT128__
typedef unsigned __int128 wide;
#else
typedef uint64_t wide;
#endif

enum {
    TRIALS = 100000,
    BITS = sizeof(size_t) * 8
};

static struct random source = {2};

/* Of every magnitude, and often at the edge of overflow. */
static size_t any_size(void)
{
    const size_t size = (size_t)random_next(&source) >> random_below(&source, BITS);
    return random_below(&source, 4) ? size : SIZE_MAX - size;
}

static size_t saturated(wide value)
{
    return value > SIZE_MAX ? SIZE_MAX : (size_t)value;
}

NAMED_CASE(sums_and_products_saturate)
{
    for (int trial = 0; trial < TRIALS; trial++) {
        const size_t a = any_size(), b = any_size(), limit = any_size();
        EXPECT_EQ(size_add(a, b), saturated((wide)a + b));
        EXPECT_EQ(size_multiply(a, b), saturated((wide)a * b));
        EXPECT_EQ(size_min(a, b) + size_max(a, b), a + b);
        EXPECT(size_min(a, b) <= a && size_min(a, b) <= b);
        EXPECT_EQ(size_fits(a, b, limit), a < limit && (wide)a + b <= limit);
    }
}

NAMED_CASE(rounding_saturates)
{
    for (int trial = 0; trial < TRIALS; trial++) {
        const size_t size = any_size(), unit = (size_t)1 << random_below(&source, BITS);
        EXPECT_EQ(size_round_down(size, unit), size / unit * unit);
        EXPECT_EQ(size_round_up(size, unit), saturated(((wide)size + unit - 1) / unit * unit));
    }
}

NAMED_CASE(bits_are_counted)
{
    for (int trial = 0; trial < TRIALS; trial++) {
        const size_t size = any_size();
        EXPECT_EQ(size_is_power_of_two(size), __builtin_popcountll(size) == 1);
        EXPECT_EQ(size_bits_for(size), size < 2 ? 0 : 64 - __builtin_clzll(size - 1));
    }
}
