/* Integers of 2, 4 or 8 bytes, held in a uint64_t whatever the byte order. */
#ifndef CORE_SCALAR_H
#define CORE_SCALAR_H

#include <stddef.h>
#include <stdint.h>

/* Where the low `size` bytes of *value are. */
static inline void *core_low_bytes(uint64_t *value, size_t size)
{
    return (char *)value + (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof *value - size : 0);
}

static inline void core_store_scalar(void *to, uint64_t value, size_t size)
{
    if (size == 8)
        __builtin_memcpy(to, &value, 8);
    else if (size == 4)
        __builtin_memcpy(to, &(uint32_t){(uint32_t)value}, 4);
    else
        __builtin_memcpy(to, &(uint16_t){(uint16_t)value}, 2);
}

#endif
