/* Puts and gets. */
#include "libshmem/portable/transfer.h"

PORT_SLOW_PATH static void put_with_event(osh_ctx ctx, void *dest, const void *source, size_t count,
                                          int pe, sim_flags flags)
{
    struct sim_event event = osh_transfer_event(SIM_EVENT_PUT, ctx, dest, source, count, pe, flags);
    port_begin(&event);
    osh_put_run(ctx, dest, source, count, pe, flags);
    port_end(&event, 0);
}

PORT_SLOW_PATH static void get_with_event(osh_ctx ctx, void *dest, const void *source, size_t count,
                                          int pe, sim_flags flags)
{
    struct sim_event event = osh_transfer_event(SIM_EVENT_GET, ctx, dest, source, count, pe, flags);
    port_begin(&event);
    osh_get_run(ctx, dest, source, count, pe, flags);
    port_end(&event, 0);
    port_polled((uintptr_t)source, (uint64_t)pe);
}

void osh_put(osh_ctx ctx, void *dest, const void *source, size_t count, int pe, sim_flags flags)
{
    if (!port_fast_put(ctx, dest, source, count, pe, flags))
        put_with_event(ctx, dest, source, count, pe, flags);
}

void osh_get(osh_ctx ctx, void *dest, const void *source, size_t count, int pe, sim_flags flags)
{
    if (!port_fast_get(ctx, dest, source, count, pe, flags))
        get_with_event(ctx, dest, source, count, pe, flags);
}

static void move_strided(enum sim_event_kind kind, osh_ctx ctx, char *dest, const char *source,
                         const struct osh_strides *strides, int pe, sim_flags flags)
{
    struct sim_event event = osh_transfer_event(kind, ctx, dest, source, strides->run, pe, flags);
    event.blocks = strides->blocks;
    event.dest_stride = strides->dest;
    event.source_stride = strides->source;
    port_begin(&event);
    /* A negative stride wraps, and wraps back when it is added. */
    const size_t dest_step = port_bytes((size_t)strides->dest, sim_element_size(flags));
    const size_t source_step = port_bytes((size_t)strides->source, sim_element_size(flags));
    for (size_t block = 0; strides->run > 0 && block < strides->blocks; block++) {
        if (block > 0) {
            dest += (ptrdiff_t)dest_step;
            source += (ptrdiff_t)source_step;
        }
        if (kind == SIM_EVENT_PUT)
            osh_put_run(ctx, dest, source, strides->run, pe, flags);
        else
            osh_get_run(ctx, dest, source, strides->run, pe, flags);
    }
    port_end(&event, 0);
}

void osh_put_strided(osh_ctx ctx, void *dest, const void *source, const struct osh_strides *strides,
                     int pe, sim_flags flags)
{
    move_strided(SIM_EVENT_PUT, ctx, dest, source, strides, pe, flags);
}

void osh_get_strided(osh_ctx ctx, void *dest, const void *source, const struct osh_strides *strides,
                     int pe, sim_flags flags)
{
    move_strided(SIM_EVENT_GET, ctx, dest, source, strides, pe, flags);
    port_polled((uintptr_t)source, (uint64_t)pe);
}
