/* An atomic releases before it stores, and acquires after it has loaded. */
#ifndef SIM_TOOLS_RACE_HOOKS_ATOMICS_H
#define SIM_TOOLS_RACE_HOOKS_ATOMICS_H

#include "sim/tools/race/hooks/hooks.h"
#include "sim/util/tsan_atomics.h"

#define SIM_TSAN_HOOK(type, name, ...) RACE_HOOK(type, __tsan_##name, __VA_ARGS__)
#define SIM_TSAN_BEFORE(word, loads, stores)                                                       \
    ((stores) ? race_release(word, sizeof *(word)) : (void)0)
#define SIM_TSAN_AFTER(word) race_acquire(word, sizeof *(word))

#endif
