/* What the calls that put or get have in common. */
#ifndef LIBSHMEM_PORTABLE_TRANSFER_H
#define LIBSHMEM_PORTABLE_TRANSFER_H

#include "libshmem/portable/order.h"
#include "libshmem/portable/team.h"

static inline struct sim_event osh_transfer_event(enum sim_event_kind kind, osh_ctx ctx,
                                                  const void *dest, const void *source,
                                                  size_t count, int pe, sim_flags flags)
{
    struct sim_event event = osh_ctx_event(kind, ctx);
    event.flags = flags;
    event.pe = pe;
    event.dest = dest;
    event.source = source;
    event.count = count;
    event.blocks = 1;
    return event;
}

OSH_INLINE void osh_put_run(osh_ctx ctx, void *dest, const void *source, size_t count, int pe,
                            sim_flags flags)
{
    if (count == 0)
        return;
    const int target = osh_ctx_target(ctx, pe);
    osh_mark_dirty(target);
    port_put_elements(ctx, target, port_offset_of(dest), source,
                      port_bytes(count, sim_element_size(flags)), flags);
}

OSH_INLINE void osh_get_run(osh_ctx ctx, void *dest, const void *source, size_t count, int pe,
                            sim_flags flags)
{
    if (count == 0)
        return;
    const int target = osh_ctx_target(ctx, pe);
    if (flags & SIM_NONBLOCKING) /* so that a quiet waits for its DMA */
        osh_mark_dirty(target);
    port_get_elements(ctx, target, dest, port_offset_of(source),
                      port_bytes(count, sim_element_size(flags)), flags);
}

#endif
