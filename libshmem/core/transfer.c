/* Puts and gets. */
#include "libshmem/core/transfer.h"

PORT_OFF_SHORTCUT static void put_fully(core_ctx ctx, void *dest, const void *source, size_t count,
                                        int pe, sim_how how)
{
    struct sim_event event = core_transfer_event(SIM_EVENT_PUT, ctx, dest, source, count, pe, how);
    port_begin(&event);
    core_put_run(ctx, dest, source, count, pe, how);
    port_end(&event, 0);
}

PORT_OFF_SHORTCUT static void get_fully(core_ctx ctx, void *dest, const void *source, size_t count,
                                        int pe, sim_how how)
{
    struct sim_event event = core_transfer_event(SIM_EVENT_GET, ctx, dest, source, count, pe, how);
    port_begin(&event);
    core_get_run(ctx, dest, source, count, pe, how);
    port_end(&event, 0);
    port_polled((uintptr_t)source, (uint64_t)pe);
}

void core_put(core_ctx ctx, void *dest, const void *source, size_t count, int pe, sim_how how)
{
    if (!port_put_directly(ctx, dest, source, count, pe, how))
        put_fully(ctx, dest, source, count, pe, how);
}

void core_get(core_ctx ctx, void *dest, const void *source, size_t count, int pe, sim_how how)
{
    if (!port_get_directly(ctx, dest, source, count, pe, how))
        get_fully(ctx, dest, source, count, pe, how);
}

static void move_strided(enum sim_event_kind kind, core_ctx ctx, char *dest, const char *source,
                         const struct core_strides *strides, int pe, sim_how how)
{
    struct sim_event event = core_transfer_event(kind, ctx, dest, source, strides->run, pe, how);
    event.blocks = strides->blocks;
    event.dest_stride = strides->dest;
    event.source_stride = strides->source;
    port_begin(&event);
    /* A negative stride wraps, and wraps back when it is added. */
    const size_t dest_step = port_bytes((size_t)strides->dest, sim_element_size(how));
    const size_t source_step = port_bytes((size_t)strides->source, sim_element_size(how));
    for (size_t block = 0; strides->run > 0 && block < strides->blocks; block++) {
        if (block > 0) {
            dest += (ptrdiff_t)dest_step;
            source += (ptrdiff_t)source_step;
        }
        if (kind == SIM_EVENT_PUT)
            core_put_run(ctx, dest, source, strides->run, pe, how);
        else
            core_get_run(ctx, dest, source, strides->run, pe, how);
    }
    port_end(&event, 0);
}

void core_put_strided(core_ctx ctx, void *dest, const void *source,
                      const struct core_strides *strides, int pe, sim_how how)
{
    move_strided(SIM_EVENT_PUT, ctx, dest, source, strides, pe, how);
}

void core_get_strided(core_ctx ctx, void *dest, const void *source,
                      const struct core_strides *strides, int pe, sim_how how)
{
    move_strided(SIM_EVENT_GET, ctx, dest, source, strides, pe, how);
    port_polled((uintptr_t)source, (uint64_t)pe);
}
