/* Integers of 2, 4 or 8 bytes, held in a uint64_t whatever the byte order. */
#ifndef LIBSHMEM_PORTABLE_SCALAR_H
#define LIBSHMEM_PORTABLE_SCALAR_H

#include <stddef.h>
#include <stdint.h>

/* Where the low `size` bytes of *value are. */
static inline void *osh_low_bytes(uint64_t *value, size_t size)
{
    return (char *)value + (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof *value - size : 0);
}

static inline void osh_store_scalar(void *to, uint64_t value, size_t size)
{
    typedef uint64_t __attribute__((may_alias)) any64;
    typedef uint32_t __attribute__((may_alias)) any32;
    typedef uint16_t __attribute__((may_alias)) any16;
    if (size == 8)
        *(any64 *)to = value;
    else if (size == 4)
        *(any32 *)to = (uint32_t)value;
    else
        *(any16 *)to = (uint16_t)value;
}

#endif
