/*
 * Where the program's global and static variables end. The symbol table is read when a check first
 * needs it. For the fast paths, a shadow has an entry for each granule of the first region of
 * globals: how much less than SIM_SHADOW_REACH it is from there to the next end. So most of a large
 * array has zeros, which take no memory.
 */
#ifndef SIM_MEMORY_VARIABLES_H
#define SIM_MEMORY_VARIABLES_H

#include "sim/memory/blocks.h"
#include "sim/pe/self.h"

enum {
    SIM_SHADOW_GRANULE = 4,
    SIM_SHADOW_REACH = 16384,
};

struct sim_shadow {
    uint16_t *shortfalls;
    size_t bytes; /* of the region, once the entries are filled in; until then 0 */
};

/* Read without a lock: a thread that sees it half filled at worst misses one check. */
extern struct sim_shadow sim_shadow __attribute__((visibility("hidden")));

/* Before the first call. Without checks, the variables have no ends. */
void sim_variables_start(void);

/* The variable that holds an address. False if the symbol table does not tell. */
bool sim_variables_find(const volatile void *address, struct sim_span *variable);

/* Whether the shadow covers `bytes` from this offset in the region. */
static inline bool sim_shadow_covers(size_t at, size_t bytes)
{
    return size_fits(at, bytes, __atomic_load_n(&sim_shadow.bytes, __ATOMIC_RELAXED));
}

/* True only if no variable ends among these bytes, which start a granule and are within reach. */
static inline bool sim_shadow_has_room(size_t at, size_t bytes)
{
    return sim_shadow.shortfalls[at / SIM_SHADOW_GRANULE] <= SIM_SHADOW_REACH - bytes;
}

/* The same for any bytes that it covers. */
static inline bool sim_shadow_holds(size_t at, size_t bytes)
{
    const size_t step = SIM_SHADOW_REACH - SIM_SHADOW_GRANULE;
    for (bytes += at % SIM_SHADOW_GRANULE; __builtin_expect(bytes > SIM_SHADOW_REACH, 0);
         at += step, bytes -= step)
        if (!sim_shadow_has_room(at, SIM_SHADOW_REACH))
            return false;
    return sim_shadow_has_room(at, bytes);
}

#endif
