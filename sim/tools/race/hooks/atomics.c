/* The hooks for the atomics of up to 8 bytes, and for fences. */
#include "sim/tools/race/hooks/atomics.h"

SIM_TSAN_ATOMICS(8, uint8_t)
SIM_TSAN_ATOMICS(16, uint16_t)
SIM_TSAN_ATOMICS(32, uint32_t)
SIM_TSAN_ATOMICS(64, uint64_t)
SIM_TSAN_FENCE(thread)
SIM_TSAN_FENCE(signal)
