/* A translated address, for the port's shortcuts. */
#ifndef PORT_SIM_PLACE_H
#define PORT_SIM_PLACE_H

#include "sim/memory/access.h"
#include "sim/memory/blocks.h"
#include "sim/sync/wait.h"

struct port_place {
    void *address;
    struct sim_core *core;
    uint64_t offset;
};

SIM_INLINE struct port_place port_place_of(int pe, uint64_t offset)
{
    return (struct port_place){sim_window_of(pe) + offset, sim_core_of(pe), offset};
}

/* Through the lock word, as in the core, which is left to wait for one that is taken. */
SIM_INLINE bool port_atomic_at(struct port_place place, const void *operands, void *fetched,
                               sim_flags flags, size_t size)
{
    const bool conditional = (flags & SIM_OP_MASK) == SIM_COMPARE_SWAP;
    const uint64_t value = operands ? sim_load_private(operands, size) : 0;
    const uint64_t condition =
        operands && conditional ? sim_load_private((const char *)operands + size, size) : 0;
    if (__builtin_expect(!sim_lock_word_try(place.core), 0))
        return false;
    const uint64_t old = sim_load_aligned(place.address, size);
    const uint64_t result = sim_atomic_result(flags, old, value, condition);
    if (result != old)
        sim_store_aligned(place.address, result, size);
    sim_lock_word_release(place.core);
    if (result != old)
        sim_announce_write(place.core, place.offset, size);
    if (fetched) {
        sim_store_private(fetched, old, size);
        sim_polled((uintptr_t)place.address, old);
    }
    return true;
}

#endif
