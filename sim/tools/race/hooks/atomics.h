/*
 * What -fsanitize=thread calls instead of the processor's atomics. Included once for each size,
 * with WORD as its type and NAME(x) as its hooks' names. Every order is made the strongest.
 */
#include "sim/tools/race/hooks/hooks.h"

#ifdef WORD
RACE_HOOK(WORD, NAME(load), const volatile WORD *word, int order RACE_UNUSED)
{
    const WORD value = __atomic_load_n(word, __ATOMIC_SEQ_CST);
    race_acquire(word, sizeof *word);
    return value;
}

RACE_HOOK(void, NAME(store), volatile WORD *word, WORD value, int order RACE_UNUSED)
{
    race_release(word, sizeof *word);
    __atomic_store_n(word, value, __ATOMIC_SEQ_CST);
}

#define UPDATE(name, builtin)                                                                      \
    RACE_HOOK(WORD, NAME(name), volatile WORD *word, WORD value, int order RACE_UNUSED)            \
    {                                                                                              \
        race_release(word, sizeof *word);                                                          \
        const WORD old = builtin(word, value, __ATOMIC_SEQ_CST);                                   \
        race_acquire(word, sizeof *word);                                                          \
        return old;                                                                                \
    }

UPDATE(exchange, __atomic_exchange_n)
UPDATE(fetch_add, __atomic_fetch_add)
UPDATE(fetch_sub, __atomic_fetch_sub)
UPDATE(fetch_and, __atomic_fetch_and)
UPDATE(fetch_or, __atomic_fetch_or)
UPDATE(fetch_xor, __atomic_fetch_xor)
UPDATE(fetch_nand, __atomic_fetch_nand)

RACE_INLINE bool NAME(replace)(volatile WORD *word, WORD *expected, WORD value)
{
    race_release(word, sizeof *word);
    const bool replaced = __atomic_compare_exchange_n(word, expected, value, false,
                                                      __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    race_acquire(word, sizeof *word);
    return replaced;
}

RACE_HOOK(int, NAME(compare_exchange_strong), volatile WORD *word, WORD *expected, WORD value,
          int order RACE_UNUSED, int failure_order RACE_UNUSED)
{
    return NAME(replace)(word, expected, value);
}

RACE_HOOK(int, NAME(compare_exchange_weak), volatile WORD *word, WORD *expected, WORD value,
          int order RACE_UNUSED, int failure_order RACE_UNUSED)
{
    return NAME(replace)(word, expected, value);
}

RACE_HOOK(WORD, NAME(compare_exchange_val), volatile WORD *word, WORD expected, WORD value,
          int order RACE_UNUSED, int failure_order RACE_UNUSED)
{
    NAME(replace)(word, &expected, value);
    return expected;
}

#undef UPDATE
#undef NAME
#undef WORD
#endif
