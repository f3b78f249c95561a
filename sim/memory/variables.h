/*
 * Where the program's global and static variables end. The symbol table is read when a check first
 * needs it. For the fast paths, a shadow has an entry for each granule of the first region of
 * globals: how much less than SIM_SHADOW_REACH it is from there to the next end, of a variable or
 * of the region. So most of a large array has zeros, which take no memory.
 */
#ifndef SIM_MEMORY_VARIABLES_H
#define SIM_MEMORY_VARIABLES_H

#include "sim/memory/blocks.h"
#include "sim/pe/self.h"
#include "sim/util/atomic.h"

enum {
    SIM_SHADOW_GRANULE = 4,
    SIM_SHADOW_REACH = 16384,
};

struct sim_shadow {
    uint16_t *shortfalls;
    size_t entries; /* 0 until they are filled in */
};

/* Read without a lock: a thread that sees it half filled at worst misses one check. */
extern struct sim_shadow sim_shadow __attribute__((visibility("hidden")));

/* Before the first call. Without checks, the variables have no ends. */
void sim_variables_start(void);

/* The variable that holds an address. False if the symbol table does not tell. */
bool sim_variables_find(const volatile void *address, struct sim_span *variable);

/* Whether the shadow covers this offset in the region. */
static inline bool sim_shadow_covers(size_t at)
{
    return at / SIM_SHADOW_GRANULE < __atomic_load_n(&sim_shadow.entries, __ATOMIC_RELAXED);
}

/* True only if nothing ends among these few bytes. The rotation puts an odd offset out of range. */
SIM_INLINE bool sim_shadow_holds_word(size_t at, size_t bytes)
{
    const size_t index = at / SIM_SHADOW_GRANULE | at * (SIZE_MAX / SIM_SHADOW_GRANULE + 1);
    return __builtin_expect(index < __atomic_load_n(&sim_shadow.entries, __ATOMIC_RELAXED), 1) &&
           __builtin_expect(sim_shadow.shortfalls[index] <= SIM_SHADOW_REACH - bytes, 1);
}

/* The same for any bytes of an object, from an offset that it covers. */
static inline bool sim_shadow_holds(size_t at, size_t bytes)
{
    const uint16_t *entry = &sim_shadow.shortfalls[at / SIM_SHADOW_GRANULE];
    for (bytes += at % SIM_SHADOW_GRANULE; __builtin_expect(*entry + bytes > SIM_SHADOW_REACH, 0);
         bytes -= SIM_SHADOW_REACH - SIM_SHADOW_GRANULE) {
        if (*entry != 0)
            return false;
        entry += SIM_SHADOW_REACH / SIM_SHADOW_GRANULE - 1;
    }
    return true;
}

#endif
