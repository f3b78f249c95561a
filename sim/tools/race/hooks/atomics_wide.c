/* The hooks for 16-byte atomics. Apart, so that only a program that has some needs libatomic. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Watomic-alignment"
#endif

#ifdef __SIZEOF_INT128__
#define WORD __uint128_t
#define NAME(x) __tsan_atomic128_##x
#endif
#include "sim/tools/race/hooks/atomics.h"
