/* Integers of 1, 2, 4 or 8 bytes, held in a uint64_t. */
#ifndef LIBSHMEM_PORTABLE_SCALAR_H
#define LIBSHMEM_PORTABLE_SCALAR_H

#include "libshmem/portable/osh.h"

typedef uint64_t __attribute__((may_alias)) osh_any64;
typedef uint32_t __attribute__((may_alias)) osh_any32;
typedef uint16_t __attribute__((may_alias)) osh_any16;

OSH_INLINE uint64_t osh_load_scalar(const void *from, size_t size)
{
    if (size == 8)
        return *(const osh_any64 *)from;
    if (size == 4)
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.UndefReturn): it guesses a wrong size
        return *(const osh_any32 *)from;
    return size == 2 ? *(const osh_any16 *)from : *(const uint8_t *)from;
}

OSH_INLINE void osh_store_scalar(void *to, uint64_t value, size_t size)
{
    if (size == 8)
        *(osh_any64 *)to = value;
    else if (size == 4)
        *(osh_any32 *)to = (uint32_t)value;
    else if (size == 2)
        *(osh_any16 *)to = (uint16_t)value;
    else
        *(uint8_t *)to = (uint8_t)value;
}

/* Sets of comparisons, a bit for each: those that hold if the left side is less, equal, greater. */
enum {
    OSH_IF_LESS = 1 << SIM_NE | 1 << SIM_LT | 1 << SIM_LE,
    OSH_IF_EQUAL = 1 << SIM_EQ | 1 << SIM_GE | 1 << SIM_LE,
    OSH_IF_GREATER = 1 << SIM_NE | 1 << SIM_GT | 1 << SIM_GE,
};

/* `flags` give the size and class of both sides. */
OSH_INLINE bool osh_compares(uint64_t left, int comparison, uint64_t right, sim_flags flags)
{
    const size_t size = sim_element_size(flags);
    bool less = left < right;
    if ((flags & SIM_CLASS_MASK) == SIM_SIGNED)
        less = size == 8   ? (int64_t)left < (int64_t)right
               : size == 4 ? (int32_t)left < (int32_t)right
                           : (int16_t)left < (int16_t)right;
    const unsigned holding = left == right ? OSH_IF_EQUAL : less ? OSH_IF_LESS : OSH_IF_GREATER;
    return holding >> (unsigned)comparison % 32 & 1;
}

#endif
