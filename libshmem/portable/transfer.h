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

static inline void osh_put_run(osh_ctx ctx, void *dest, const void *source, size_t count, int pe,
                               sim_flags flags)
{
    if (count > 0)
        osh_write(ctx, osh_ctx_target(ctx, pe), port_offset_of(dest), source,
                  port_bytes(count, sim_element_size(flags)));
}

static inline void osh_get_run(osh_ctx ctx, void *dest, const void *source, size_t count, int pe,
                               sim_flags flags)
{
    if (count > 0)
        port_get(ctx, osh_ctx_target(ctx, pe), dest, port_offset_of(source),
                 port_bytes(count, sim_element_size(flags)));
}

#endif
