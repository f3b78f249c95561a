/* The port's shortcuts: calls that nothing but the checks watches, and that those would pass. */
#ifndef PORT_SIM_DIRECT_H
#define PORT_SIM_DIRECT_H

#include "sim/access.h"
#include "sim/blocks.h"
#include "sim/wait.h"

#define PORT_OFF_SHORTCUT __attribute__((noinline))

struct port_place {
    void *address;
    struct sim_core *core;
    uint64_t offset;
};

SIM_INLINE bool port_reach(struct port_place *place, uintptr_t ctx, int pe, const void *remote,
                           size_t count, size_t size)
{
    const size_t most = SIZE_MAX / (SIM_SIZE_MASK + 1), bytes = count * size;
    if (ctx != SIM_CTX_DEFAULT ||
        __builtin_expect((uint32_t)pe >= sim_self.plain_pes || count - 1 >= most ||
                             ((uintptr_t)remote & (size - 1) & 7),
                         0))
        return false;
    const struct sim_region *const globals = &sim_self.globals[0];
    if (size_fits((uintptr_t)remote - globals->begin, bytes, globals->bytes))
        place->offset = sim_region_offset(globals, remote);
    else if (sim_blocks_hold_recently(remote, bytes))
        place->offset = sim_region_offset(&sim_self.heap, remote);
    else
        return false;
    place->address = sim_window_of(pe) + place->offset;
    place->core = sim_core_of(pe);
    return true;
}

SIM_INLINE bool port_local_is_plain(const void *local, size_t bytes)
{
    return local && (__builtin_expect(!sim_region_has(&sim_self.heap, local), 1) ||
                     sim_blocks_hold_recently(local, bytes));
}

/* Apart, so that a single word needs no stack frame. */
void port_put_run(struct sim_core *core, uint64_t offset, void *to, const void *from, size_t bytes);
void port_get_run(void *to, const void *from, size_t bytes);
void port_announce_and_idle(struct sim_core *core, uint64_t offset, size_t bytes);

SIM_INLINE bool port_put_directly(uintptr_t ctx, void *dest, const void *source, size_t count,
                                  int pe, sim_how how)
{
    const size_t size = sim_element_size(how), bytes = count * size;
    struct port_place place;
    if (!port_local_is_plain(source, bytes) || !port_reach(&place, ctx, pe, dest, count, size))
        return false;
    if (__builtin_expect(bytes != 8, 0)) {
        port_put_run(place.core, place.offset, place.address, source, bytes);
        return true;
    }
    sim_store_scalar(place.address, sim_load_private(source, 8), 8);
    sim_announce_write(place.core, place.offset, 8);
    return true;
}

SIM_INLINE bool port_get_directly(uintptr_t ctx, void *dest, const void *source, size_t count,
                                  int pe, sim_how how)
{
    const size_t size = sim_element_size(how), bytes = count * size;
    struct port_place place;
    if (!port_local_is_plain(dest, bytes) || !port_reach(&place, ctx, pe, source, count, size))
        return false;
    if (__builtin_expect(bytes != 8, 0)) {
        port_get_run(dest, place.address, bytes);
        return true;
    }
    sim_store_private(dest, sim_load_scalar(place.address, 8), 8);
    sim_polled((uintptr_t)place.address, 0);
    return true;
}

/* Through the lock word, as in the core, which is left to wait for one that is taken. */
SIM_INLINE bool port_sized_atomic(uintptr_t ctx, const void *dest, const void *operands,
                                  void *fetched, int pe, sim_how how, size_t size)
{
    struct port_place place;
    if (!port_reach(&place, ctx, pe, dest, 1, size) ||
        ((how & SIM_NONBLOCKING) && !port_local_is_plain(fetched, size)))
        return false;
    const bool conditional = (how & SIM_OP_MASK) == SIM_COMPARE_SWAP;
    const uint64_t value = operands ? sim_load_private(operands, size) : 0;
    const uint64_t condition =
        operands && conditional ? sim_load_private((const char *)operands + size, size) : 0;
    if (__builtin_expect(!sim_lock_word_try(place.core), 0))
        return false;
    void *const word = place.address;
    const uint64_t old = sim_load_scalar(word, size);
    const uint64_t result = sim_atomic_result(how, old, value, condition);
    if (result != old)
        sim_store_scalar(word, result, size);
    sim_lock_word_release(place.core);
    if (fetched)
        sim_store_private(fetched, old, size);
    const bool idles = fetched && sim_has_polled_enough((uintptr_t)word, old);
    if (__builtin_expect(idles, 0))
        port_announce_and_idle(place.core, place.offset, result != old ? size : 0);
    else if (result != old)
        sim_announce_write(place.core, place.offset, size);
    return true;
}

SIM_INLINE bool port_atomic_directly(uintptr_t ctx, const void *dest, const void *operands,
                                     void *fetched, int pe, sim_how how)
{
    return sim_element_size(how) == 8 ? port_sized_atomic(ctx, dest, operands, fetched, pe, how, 8)
                                      : port_sized_atomic(ctx, dest, operands, fetched, pe, how, 4);
}

#endif
