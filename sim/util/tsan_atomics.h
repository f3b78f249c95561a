/*
 * What -fsanitize=thread calls in place of the processor's atomics, for --race and for the exact
 * map. Every order is made the strongest. A file that uses these macros first defines:
 *
 *   SIM_TSAN_HOOK(type, name, ...)          begins the function __tsan_NAME
 *   SIM_TSAN_BEFORE(word, loads, stores)    comes before each atomic
 *   SIM_TSAN_AFTER(word)                    and this after one that has loaded
 */
#ifndef SIM_UTIL_TSAN_ATOMICS_H
#define SIM_UTIL_TSAN_ATOMICS_H

#include <stdbool.h>

#define SIM_TSAN_ORDER(name) int name __attribute__((unused))

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is one */
#define SIM_TSAN_UPDATE(bits, type, name, builtin)                                                 \
    SIM_TSAN_HOOK(type, atomic##bits##_##name, volatile type *word, type value,                    \
                  SIM_TSAN_ORDER(order))                                                           \
    {                                                                                              \
        SIM_TSAN_BEFORE(word, true, true);                                                         \
        const type old = builtin(word, value, __ATOMIC_SEQ_CST);                                   \
        SIM_TSAN_AFTER(word);                                                                      \
        return old;                                                                                \
    }

#define SIM_TSAN_REPLACE(bits, type, strength)                                                     \
    SIM_TSAN_HOOK(int, atomic##bits##_compare_exchange_##strength, volatile type *word,            \
                  type *expected, type value, SIM_TSAN_ORDER(order), SIM_TSAN_ORDER(otherwise))    \
    {                                                                                              \
        SIM_TSAN_BEFORE(word, true, true);                                                         \
        const bool replaced = __atomic_compare_exchange_n(word, expected, value, false,            \
                                                          __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);     \
        SIM_TSAN_AFTER(word);                                                                      \
        return replaced;                                                                           \
    }

#define SIM_TSAN_ATOMICS(bits, type)                                                               \
    SIM_TSAN_HOOK(type, atomic##bits##_load, const volatile type *word, SIM_TSAN_ORDER(order))     \
    {                                                                                              \
        SIM_TSAN_BEFORE(word, true, false);                                                        \
        const type value = __atomic_load_n(word, __ATOMIC_SEQ_CST);                                \
        SIM_TSAN_AFTER(word);                                                                      \
        return value;                                                                              \
    }                                                                                              \
    SIM_TSAN_HOOK(void, atomic##bits##_store, volatile type *word, type value,                     \
                  SIM_TSAN_ORDER(order))                                                           \
    {                                                                                              \
        SIM_TSAN_BEFORE(word, false, true);                                                        \
        __atomic_store_n(word, value, __ATOMIC_SEQ_CST);                                           \
    }                                                                                              \
    SIM_TSAN_HOOK(type, atomic##bits##_compare_exchange_val, volatile type *word, type expected,   \
                  type value, SIM_TSAN_ORDER(order), SIM_TSAN_ORDER(otherwise))                    \
    {                                                                                              \
        SIM_TSAN_BEFORE(word, true, true);                                                         \
        __atomic_compare_exchange_n(word, &expected, value, false, __ATOMIC_SEQ_CST,               \
                                    __ATOMIC_SEQ_CST);                                             \
        SIM_TSAN_AFTER(word);                                                                      \
        return expected;                                                                           \
    }                                                                                              \
    SIM_TSAN_REPLACE(bits, type, strong)                                                           \
    SIM_TSAN_REPLACE(bits, type, weak)                                                             \
    SIM_TSAN_UPDATE(bits, type, exchange, __atomic_exchange_n)                                     \
    SIM_TSAN_UPDATE(bits, type, fetch_add, __atomic_fetch_add)                                     \
    SIM_TSAN_UPDATE(bits, type, fetch_sub, __atomic_fetch_sub)                                     \
    SIM_TSAN_UPDATE(bits, type, fetch_and, __atomic_fetch_and)                                     \
    SIM_TSAN_UPDATE(bits, type, fetch_or, __atomic_fetch_or)                                       \
    SIM_TSAN_UPDATE(bits, type, fetch_xor, __atomic_fetch_xor)                                     \
    SIM_TSAN_UPDATE(bits, type, fetch_nand, __atomic_fetch_nand)
/* NOLINTEND(bugprone-macro-parentheses) */

#define SIM_TSAN_FENCE(name)                                                                       \
    SIM_TSAN_HOOK(void, atomic_##name##_fence, SIM_TSAN_ORDER(order))                              \
    {                                                                                              \
        __atomic_##name##_fence(__ATOMIC_SEQ_CST);                                                 \
    }

#endif
