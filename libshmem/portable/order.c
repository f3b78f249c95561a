#include "libshmem/portable/order.h"

#include "libshmem/portable/team.h"

/* Writes to one core keep their order, so only late delivery and DMA leave anything to do. */
void osh_fence(osh_ctx ctx)
{
    struct sim_event event = osh_ctx_event(SIM_EVENT_FENCE, ctx);
    port_begin(&event);
    if (ctx != SIM_HANDLE_INVALID)
        port_order(ctx);
    port_end(&event, 0);
}

void osh_quiet(osh_ctx ctx)
{
    struct sim_event event = osh_ctx_event(SIM_EVENT_QUIET, ctx);
    port_begin(&event);
    if (ctx != SIM_HANDLE_INVALID)
        osh_complete(ctx);
    port_end(&event, 0);
}

void osh_quiet_pes(osh_ctx ctx, const int *pes, size_t count)
{
    if (count == 0)
        return;
    struct sim_event event = osh_ctx_event(SIM_EVENT_QUIET, ctx);
    event.quiet.pes = pes;
    event.quiet.count = count;
    port_begin(&event);
    for (size_t i = 0; ctx != SIM_HANDLE_INVALID && i < count; i++) {
        const int target = osh_ctx_target(ctx, pes[i]);
        port_complete(ctx, target);
        osh_drain(target);
    }
    port_end(&event, 0);
}
