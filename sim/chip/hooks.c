/* What -fsanitize=thread calls in place of each atomic. Loads and stores go to thunks.c. */
#include <string.h>

#include "sim/chip/access.h"

/* Begins a function that only the compiler's own references name. */
#define HOOK(type, name, ...)                                                                      \
    SIM_EXPORTED type __tsan_##name(__VA_ARGS__);                                                  \
    type __tsan_##name(__VA_ARGS__)

#define UNUSED __attribute__((unused))

/* Inlined at every level of optimization, so that the return address is in the program. */
static inline __attribute__((always_inline)) void see(const volatile void *pointer, size_t bytes,
                                                      unsigned use)
{
    sim_access_see(&(struct sim_program_access){(uintptr_t)pointer, bytes, use,
                                                use & SIM_USE_STORE ? "store" : "load",
                                                __builtin_return_address(0)});
}

HOOK(void, vptr_read, void *const *pointer)
{
    see(pointer, sizeof *pointer, SIM_USE_ALIGNED);
}

HOOK(void, vptr_update, void *const *pointer, const void *table UNUSED)
{
    see(pointer, sizeof *pointer, SIM_USE_ALIGNED | SIM_USE_STORE);
}

bool sim_access_has_hooks;

HOOK(void, init, void)
{
    sim_access_has_hooks = true;
}

/* clang calls these from version 16. */
HOOK(void *, memmove, void *to, const void *from, size_t bytes)
{
    see(from, bytes, SIM_USE_LOAD);
    see(to, bytes, SIM_USE_STORE);
    return memmove(to, from, bytes);
}

SIM_EXPORTED __typeof__(__tsan_memmove) __tsan_memcpy __attribute__((alias("__tsan_memmove")));

HOOK(void *, memset, void *to, int value, size_t bytes)
{
    see(to, bytes, SIM_USE_STORE);
    return memset(to, value, bytes);
}

/* Every order of an atomic is made the strongest. One that updates is a load and a store. */
enum {
    ATOMIC_LOAD = SIM_USE_ALIGNED | SIM_USE_VOLATILE | SIM_USE_ATOMIC,
    ATOMIC_STORE = ATOMIC_LOAD | SIM_USE_STORE,
};

typedef uint8_t word8;
typedef uint16_t word16;
typedef uint32_t word32;
typedef uint64_t word64 __attribute__((aligned(8))); /* or clang would call libatomic */

#define UPDATE_HOOK(bits, name, builtin)                                                           \
    HOOK(word##bits, atomic##bits##_##name, volatile word##bits *word, word##bits value,           \
         int order UNUSED)                                                                         \
    {                                                                                              \
        see(word, sizeof *word, ATOMIC_LOAD);                                                      \
        see(word, sizeof *word, ATOMIC_STORE);                                                     \
        return builtin(word, value, __ATOMIC_SEQ_CST);                                             \
    }

#define REPLACE_HOOK(bits, strength)                                                               \
    HOOK(int, atomic##bits##_compare_exchange_##strength, volatile word##bits *word,               \
         word##bits *expected, word##bits value, int order UNUSED, int otherwise UNUSED)           \
    {                                                                                              \
        see(word, sizeof *word, ATOMIC_LOAD);                                                      \
        see(word, sizeof *word, ATOMIC_STORE);                                                     \
        return __atomic_compare_exchange_n(word, expected, value, false, __ATOMIC_SEQ_CST,         \
                                           __ATOMIC_SEQ_CST);                                      \
    }

#define ATOMIC_HOOKS(bits)                                                                         \
    HOOK(word##bits, atomic##bits##_load, const volatile word##bits *word, int order UNUSED)       \
    {                                                                                              \
        see(word, sizeof *word, ATOMIC_LOAD);                                                      \
        return __atomic_load_n(word, __ATOMIC_SEQ_CST);                                            \
    }                                                                                              \
    HOOK(void, atomic##bits##_store, volatile word##bits *word, word##bits value,                  \
         int order UNUSED)                                                                         \
    {                                                                                              \
        see(word, sizeof *word, ATOMIC_STORE);                                                     \
        __atomic_store_n(word, value, __ATOMIC_SEQ_CST);                                           \
    }                                                                                              \
    HOOK(word##bits, atomic##bits##_compare_exchange_val, volatile word##bits *word,               \
         word##bits expected, word##bits value, int order UNUSED, int otherwise UNUSED)            \
    {                                                                                              \
        see(word, sizeof *word, ATOMIC_LOAD);                                                      \
        see(word, sizeof *word, ATOMIC_STORE);                                                     \
        return __sync_val_compare_and_swap(word, expected, value);                                 \
    }                                                                                              \
    REPLACE_HOOK(bits, strong)                                                                     \
    REPLACE_HOOK(bits, weak)                                                                       \
    UPDATE_HOOK(bits, exchange, __atomic_exchange_n)                                               \
    UPDATE_HOOK(bits, fetch_add, __atomic_fetch_add)                                               \
    UPDATE_HOOK(bits, fetch_sub, __atomic_fetch_sub)                                               \
    UPDATE_HOOK(bits, fetch_and, __atomic_fetch_and)                                               \
    UPDATE_HOOK(bits, fetch_or, __atomic_fetch_or)                                                 \
    UPDATE_HOOK(bits, fetch_xor, __atomic_fetch_xor)                                               \
    UPDATE_HOOK(bits, fetch_nand, __atomic_fetch_nand)

ATOMIC_HOOKS(8)
ATOMIC_HOOKS(16)
ATOMIC_HOOKS(32)
ATOMIC_HOOKS(64)

HOOK(void, atomic_thread_fence, int order UNUSED)
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

HOOK(void, atomic_signal_fence, int order UNUSED)
{
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}
