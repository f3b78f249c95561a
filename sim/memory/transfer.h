/*
 * The one test of whether a contiguous put, get or atomic is certainly valid. The fast paths run
 * only what passes it, and the misuse checks look only at what fails it. So a new check on
 * transfers starts here, by making the test fail. Failing a valid transfer costs only time.
 */
#ifndef SIM_MEMORY_TRANSFER_H
#define SIM_MEMORY_TRANSFER_H

#include "sim/memory/access.h"
#include "sim/memory/blocks.h"
#include "sim/memory/variables.h"

struct sim_transfer {
    uintptr_t ctx;
    int pe;
    const void *remote, *local;
    bool has_local; /* false for a blocking atomic, which has no buffer of the user's */
    size_t count, size;
};

/* Where the test looks, besides the first region of globals. */
enum sim_lookup {
    SIM_LOOKUP_WORD,   /* one element in the block used last: small enough for every entry point */
    SIM_LOOKUP_RECENT, /* any length, in any recent block */
};

SIM_INLINE bool sim_local_is_valid(const void *local, size_t bytes, enum sim_lookup lookup)
{
    if (__builtin_expect((uintptr_t)local >= sim_self.symmetric_end, 1))
        return true;
    const size_t at = (uintptr_t)local - sim_self.globals[0].begin;
    if (lookup == SIM_LOOKUP_WORD && sim_shadow_holds_word(at, bytes))
        return true;
    if (lookup == SIM_LOOKUP_RECENT && __builtin_expect(sim_shadow_covers(at), 1))
        return sim_shadow_holds(at, bytes);
    if (at < sim_self.globals[0].bytes)
        return false;
    if (sim_region_has(&sim_self.heap, local))
        return lookup == SIM_LOOKUP_RECENT && sim_blocks_hold_recently(local, bytes, false);
    return local != NULL;
}

SIM_INLINE bool sim_remote_is_valid(const void *remote, size_t bytes, enum sim_lookup lookup,
                                    uint64_t *offset)
{
    const struct sim_region *const globals = &sim_self.globals[0], *const heap = &sim_self.heap;
    const size_t at = (uintptr_t)remote - globals->begin;
    if (lookup == SIM_LOOKUP_WORD) {
        if (sim_span_holds(&sim_recent_blocks[0], remote, bytes))
            *offset = sim_region_offset(heap, remote);
        else if (sim_shadow_holds_word(at, bytes))
            *offset = globals->offset + at;
        else
            return false;
    } else if (sim_shadow_covers(at)) {
        if (__builtin_expect(!sim_shadow_holds(at, bytes), 0))
            return false;
        *offset = globals->offset + at;
    } else if (sim_blocks_hold_recently(remote, bytes, true)) {
        *offset = sim_region_offset(heap, remote);
    } else {
        return false;
    }
    return true;
}

/*
 * Only PEs below `*pes` pass: it is a pointer so that it is loaded late, which saves the fast paths
 * a register. On success, `offset` is the remote address's place in a window.
 */
SIM_INLINE bool sim_transfer_is_valid(struct sim_transfer transfer, const uint32_t *pes,
                                      enum sim_lookup lookup, uint64_t *offset)
{
    const size_t most = SIZE_MAX / (SIM_SIZE_MASK + 1), bytes = transfer.count * transfer.size;
    if (transfer.has_local && !sim_local_is_valid(transfer.local, bytes, lookup))
        return false;
    if (transfer.ctx != SIM_CTX_DEFAULT ||
        __builtin_expect((uint32_t)transfer.pe >= *pes || transfer.count - 1 >= most ||
                             ((uintptr_t)transfer.remote & (transfer.size - 1) & 7),
                         0))
        return false;
    return sim_remote_is_valid(transfer.remote, bytes, lookup, offset);
}

#endif
