/* The hooks for the atomics of up to 8 bytes, and for fences. */
// NOLINTBEGIN(readability-duplicate-include): it is a template
#define WORD uint8_t
#define NAME(x) __tsan_atomic8_##x
#include "sim/tools/race/hooks/atomics.h"

#define WORD uint16_t
#define NAME(x) __tsan_atomic16_##x
#include "sim/tools/race/hooks/atomics.h"

#define WORD uint32_t
#define NAME(x) __tsan_atomic32_##x
#include "sim/tools/race/hooks/atomics.h"

#define WORD uint64_t
#define NAME(x) __tsan_atomic64_##x
#include "sim/tools/race/hooks/atomics.h"

// NOLINTEND(readability-duplicate-include)

RACE_HOOK(void, __tsan_atomic_thread_fence, int order RACE_UNUSED)
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

RACE_HOOK(void, __tsan_atomic_signal_fence, int order RACE_UNUSED)
{
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}
