/* Size arithmetic that cannot wrap: a result too large for size_t becomes SIZE_MAX. */
#ifndef SIM_UTIL_SIZE_H
#define SIM_UTIL_SIZE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline size_t size_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t size_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t size_add(size_t a, size_t b)
{
    return a > SIZE_MAX - b ? SIZE_MAX : a + b;
}

static inline size_t size_multiply(size_t a, size_t b)
{
    size_t product;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

static inline bool size_is_power_of_two(size_t size)
{
    return size != 0 && (size & (size - 1)) == 0;
}

/* `unit` is a power of two. */
static inline size_t size_round_down(size_t size, size_t unit)
{
    return size & ~(unit - 1);
}

/* `unit` is a power of two. */
static inline size_t size_round_up(size_t size, size_t unit)
{
    return size > SIZE_MAX - (unit - 1) ? SIZE_MAX : size_round_down(size + (unit - 1), unit);
}

/* The fewest bits that can number `count` things. */
static inline unsigned size_bits_for(uint64_t count)
{
    unsigned bits = 0;
    while (bits < 64 && (UINT64_C(1) << bits) < count)
        bits++;
    return bits;
}

/* Whether [at, at + bytes) lies within [0, limit). */
static inline bool size_fits(size_t at, size_t bytes, size_t limit)
{
    return at < limit && bytes <= limit - at;
}

#endif
