/* What -fsanitize=thread calls in place of each atomic. Loads and stores go to thunks.c. */
#include <string.h>

#include "sim/chip/access.h"
#include "sim/util/tsan_atomics.h"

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

/* An atomic that updates is a load and a store. */
enum {
    ATOMIC_LOAD = SIM_USE_ALIGNED | SIM_USE_VOLATILE | SIM_USE_ATOMIC,
    ATOMIC_STORE = ATOMIC_LOAD | SIM_USE_STORE,
};

#define SIM_TSAN_HOOK HOOK
#define SIM_TSAN_BEFORE(word, loads, stores)                                                       \
    ((loads) ? see(word, sizeof *(word), ATOMIC_LOAD) : (void)0,                                   \
     (stores) ? see(word, sizeof *(word), ATOMIC_STORE) : (void)0)
#define SIM_TSAN_AFTER(word) ((void)0)

typedef uint64_t word64 __attribute__((aligned(8))); /* or clang would call libatomic */

SIM_TSAN_ATOMICS(8, uint8_t)
SIM_TSAN_ATOMICS(16, uint16_t)
SIM_TSAN_ATOMICS(32, uint32_t)
SIM_TSAN_ATOMICS(64, word64)
SIM_TSAN_FENCE(thread)
SIM_TSAN_FENCE(signal)
