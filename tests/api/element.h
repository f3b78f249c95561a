/* Values of TYPE. This has no guard: it is read once for each type. */
#include "tests/api/typed.h"

#undef GENERIC
#undef GENERIC_CTX
#if SETS & (SIZED | MEM)
#define GENERIC(verb, suffix, ...) TYPED(verb, suffix)(__VA_ARGS__)
#define GENERIC_CTX(verb, suffix, ...) TYPED_CTX(verb, suffix)(__VA_ARGS__)
#else
#define GENERIC(verb, suffix, ...) shmem_##verb##suffix(__VA_ARGS__)
#define GENERIC_CTX GENERIC
#endif

/* Through memory, so that x87 registers keep no extra precision. */
static inline TYPE value(int pe, int index)
{
    volatile TYPE result = (TYPE)(long long)pattern(pe, index);
#if SETS & COMPLEX
    result += (pe - index) * 1.0iF;
#endif
    return result;
}

static inline void expect_same(const char *file, int line, TYPE actual, TYPE expected)
{
    if (actual == expected)
        return;
    EXPECT_REPORT("%s:%d: PE %d, %s%s%s: got %lld, expected %lld\n", file, line, me, TEXT_OF(TYPE),
                  generic ? ", generic" : "", with_ctx ? ", context" : "", (long long)actual,
                  (long long)expected);
    exit(1);
}
