/* What the calls that put or get have in common. */
#ifndef CORE_TRANSFER_H
#define CORE_TRANSFER_H

#include "libshmem/core/order.h"
#include "libshmem/core/team.h"

static inline struct sim_event core_transfer_event(enum sim_event_kind kind, core_ctx ctx,
                                                   const void *dest, const void *source,
                                                   size_t count, int pe, sim_how how)
{
    struct sim_event event = core_ctx_event(kind, ctx);
    event.how = how;
    event.pe = pe;
    event.dest = dest;
    event.source = source;
    event.count = count;
    event.blocks = 1;
    return event;
}

static inline void core_put_run(core_ctx ctx, void *dest, const void *source, size_t count, int pe,
                                sim_how how)
{
    if (count > 0)
        core_write(ctx, core_ctx_target(ctx, pe), port_offset_of(dest), source,
                   port_bytes(count, sim_element_size(how)));
}

static inline void core_get_run(core_ctx ctx, void *dest, const void *source, size_t count, int pe,
                                sim_how how)
{
    if (count > 0)
        port_get(ctx, core_ctx_target(ctx, pe), dest, port_offset_of(source),
                 port_bytes(count, sim_element_size(how)));
}

#endif
