/* Single-width accesses to memory that other processes share. */
#ifndef SIM_ATOMIC_H
#define SIM_ATOMIC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline uint32_t sim_load(const uint32_t *word)
{
    return __atomic_load_n(word, __ATOMIC_ACQUIRE);
}

static inline void sim_store(uint32_t *word, uint32_t value)
{
    __atomic_store_n(word, value, __ATOMIC_RELEASE);
}

/* Returns the old value. */
static inline uint32_t sim_add(uint32_t *word, uint32_t value)
{
    return __atomic_fetch_add(word, value, __ATOMIC_SEQ_CST);
}

static inline bool sim_replace(uint32_t *word, uint32_t expected, uint32_t value)
{
    return __atomic_compare_exchange_n(word, &expected, value, false, __ATOMIC_SEQ_CST,
                                       __ATOMIC_ACQUIRE);
}

/* The user's objects have types of their own, and i386 aligns some 8-byte ones to 4. */
typedef uint16_t sim_any16 __attribute__((may_alias));
typedef uint32_t sim_any32 __attribute__((may_alias));
typedef uint64_t sim_any64 __attribute__((may_alias, aligned(8)));

static inline bool sim_is_aligned(const volatile void *address, size_t size)
{
    return ((uintptr_t)address & (size - 1)) == 0;
}

/* `size` is 1, 2, 4 or 8. The access is indivisible if it is aligned. */
static inline uint64_t sim_load_scalar(const volatile void *from, size_t size)
{
    union {
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
    } unaligned;
    if (__builtin_expect(!sim_is_aligned(from, size), 0)) {
        memcpy(&unaligned, (const void *)from, size == 2 ? 2 : size == 4 ? 4 : 8);
        return size == 2 ? unaligned.u16 : size == 4 ? unaligned.u32 : unaligned.u64;
    }
    if (size == 8)
        return __atomic_load_n((const volatile sim_any64 *)from, __ATOMIC_ACQUIRE);
    if (size == 4)
        return __atomic_load_n((const volatile sim_any32 *)from, __ATOMIC_ACQUIRE);
    if (size == 2)
        return __atomic_load_n((const volatile sim_any16 *)from, __ATOMIC_ACQUIRE);
    return __atomic_load_n((const volatile uint8_t *)from, __ATOMIC_ACQUIRE);
}

static inline void sim_store_scalar(void *to, uint64_t value, size_t size)
{
    if (__builtin_expect(!sim_is_aligned(to, size), 0)) {
        if (size == 2)
            memcpy(to, &(uint16_t){(uint16_t)value}, 2);
        else if (size == 4)
            memcpy(to, &(uint32_t){(uint32_t)value}, 4);
        else
            memcpy(to, &(uint64_t){value}, 8);
    } else if (size == 8) {
        __atomic_store_n((sim_any64 *)to, value, __ATOMIC_RELEASE);
    } else if (size == 4) {
        __atomic_store_n((sim_any32 *)to, (uint32_t)value, __ATOMIC_RELEASE);
    } else if (size == 2) {
        __atomic_store_n((sim_any16 *)to, (uint16_t)value, __ATOMIC_RELEASE);
    } else {
        __atomic_store_n((uint8_t *)to, (uint8_t)value, __ATOMIC_RELEASE);
    }
}

/* memmove, but never tearing or repeating the store of a flag. */
static inline void sim_move(void *to, const void *from, size_t bytes)
{
    if (bytes == 8)
        sim_store_scalar(to, sim_load_scalar(from, 8), 8);
    else if (bytes == 4)
        sim_store_scalar(to, sim_load_scalar(from, 4), 4);
    else if (bytes == 2)
        sim_store_scalar(to, sim_load_scalar(from, 2), 2);
    else if (bytes == 1)
        sim_store_scalar(to, sim_load_scalar(from, 1), 1);
    else
        memmove(to, from, bytes);
}

#endif
