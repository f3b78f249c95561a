/* Single-width accesses to memory that other processes share. */
#ifndef SIM_UTIL_ATOMIC_H
#define SIM_UTIL_ATOMIC_H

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

#define SIM_INLINE static inline __attribute__((always_inline))

/* On x86 the builtin fetches only for reading, unless the program is built for a newer CPU. */
SIM_INLINE void sim_prefetch_for_store(const void *address)
{
#ifdef __x86_64__
    __asm__ volatile("prefetchw %0" : : "m"(*(const char *)address));
#else
    __builtin_prefetch(address, 1);
#endif
}

/* For memory that nobody else uses meanwhile, however it is aligned. `size` is 1, 2, 4 or 8. */
SIM_INLINE uint64_t sim_load_private(const void *from, size_t size)
{
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    if (size == 8)
        return *(uint64_t *)memcpy(&u64, from, 8);
    if (size == 4)
        return *(uint32_t *)memcpy(&u32, from, 4);
    return size == 2 ? *(uint16_t *)memcpy(&u16, from, 2) : *(uint8_t *)memcpy(&u8, from, 1);
}

SIM_INLINE void sim_store_private(void *to, uint64_t value, size_t size)
{
    if (size == 8)
        memcpy(to, &(uint64_t){value}, 8);
    else if (size == 4)
        memcpy(to, &(uint32_t){(uint32_t)value}, 4);
    else if (size == 2)
        memcpy(to, &(uint16_t){(uint16_t)value}, 2);
    else
        *(uint8_t *)to = (uint8_t)value;
}

/* The same for aligned, shared memory: one indivisible access. */
SIM_INLINE uint64_t sim_load_aligned(const volatile void *from, size_t size)
{
    if (size == 8)
        return __atomic_load_n((const volatile sim_any64 *)from, __ATOMIC_ACQUIRE);
    if (size == 4)
        return __atomic_load_n((const volatile sim_any32 *)from, __ATOMIC_ACQUIRE);
    if (size == 2)
        return __atomic_load_n((const volatile sim_any16 *)from, __ATOMIC_ACQUIRE);
    return __atomic_load_n((const volatile uint8_t *)from, __ATOMIC_ACQUIRE);
}

SIM_INLINE void sim_store_aligned(void *to, uint64_t value, size_t size)
{
    if (size == 8)
        __atomic_store_n((sim_any64 *)to, value, __ATOMIC_RELEASE);
    else if (size == 4)
        __atomic_store_n((sim_any32 *)to, (uint32_t)value, __ATOMIC_RELEASE);
    else if (size == 2)
        __atomic_store_n((sim_any16 *)to, (uint16_t)value, __ATOMIC_RELEASE);
    else
        __atomic_store_n((uint8_t *)to, (uint8_t)value, __ATOMIC_RELEASE);
}

/* Indivisible if it is aligned. */
SIM_INLINE uint64_t sim_load_scalar(const volatile void *from, size_t size)
{
    return sim_is_aligned(from, size) ? sim_load_aligned(from, size)
                                      : sim_load_private((const void *)from, size);
}

SIM_INLINE void sim_store_scalar(void *to, uint64_t value, size_t size)
{
    if (sim_is_aligned(to, size))
        sim_store_aligned(to, value, size);
    else
        sim_store_private(to, value, size);
}

/* memmove, but never tearing or repeating the store of a flag. */
SIM_INLINE void sim_move(void *to, const void *from, size_t bytes)
{
    if (__builtin_expect(bytes == 8, 1))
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
