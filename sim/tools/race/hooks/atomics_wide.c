/* The hooks for 16-byte atomics. Apart, so that only a program that has some needs libatomic. */
#include "sim/tools/race/hooks/atomics.h"

#ifdef __clang__
#pragma clang diagnostic ignored "-Watomic-alignment"
#endif

#ifdef __SIZEOF_INT128__
SIM_TSAN_ATOMICS(128, __uint128_t)
#endif
