/* A translated address, for the port's fast paths. */
#ifndef PORT_SIM_PLACE_H
#define PORT_SIM_PLACE_H

#include "sim/memory/transfer.h"
#include "sim/sync/polling.h"

struct port_place {
    void *address;
    struct sim_core *core;
    uint64_t offset;
};

/* False if the transfer must take the slow path. */
SIM_INLINE bool port_locate(struct port_place *place, struct sim_transfer transfer,
                            enum sim_lookup lookup)
{
    uint64_t offset;
    if (!sim_transfer_is_valid(transfer, sim_call.fast_path_pes, lookup, &offset))
        return false;
    const uint32_t slot = sim_grid_slot(&sim_self.grid, (uint32_t)transfer.pe);
    *place = (struct port_place){sim_window_of_slot(slot) + offset, &sim_self.cores[slot], offset};
    return true;
}

/*
 * Wakes and yields as needed, and returns `old`. A caller that kept that itself would save a
 * register on the stack, and the wait for that store makes every atomic a quarter slower.
 */
uint64_t port_finish_atomic(struct sim_core *core, uint64_t offset, size_t written, uint64_t old);

/* Takes the target's lock word, as the portable layer does. If it is held, the slow path waits. */
SIM_INLINE bool port_atomic_at(struct port_place place, const void *operands, void *fetched,
                               sim_flags flags, size_t size)
{
    const unsigned stripe = sim_lock_stripe(place.offset);
    sim_prefetch_for_store(place.address); /* the two cache misses then overlap */
    if (__builtin_expect(!sim_lock_word_try(place.core, stripe), 0))
        return false;
    const bool conditional = (flags & SIM_OP_MASK) == SIM_COMPARE_SWAP;
    const uint64_t value = operands ? sim_load_private(operands, size) : 0;
    const uint64_t condition =
        operands && conditional ? sim_load_private((const char *)operands + size, size) : 0;
    uint64_t old = sim_load_aligned(place.address, size);
    const uint64_t result = sim_atomic_result(flags, old, value, condition);
    if (result != old)
        sim_store_aligned(place.address, result, size);
    sim_lock_word_release(place.core, stripe);
    if (fetched && sim_polling_count((uintptr_t)place.address, old))
        old = port_finish_atomic(place.core, place.offset, result != old ? size : 0, old);
    else if (result != old && sim_has_watchers(place.core))
        old = port_finish_atomic(place.core, place.offset, size, old);
    if (fetched)
        sim_store_private(fetched, old, size);
    return true;
}

#endif
