#include "libshmem/portable/order.h"

#include "libshmem/portable/team.h"

uint8_t osh_marks[PORT_POSTED_PES];

void osh_write_posted(int pe, port_offset to, const void *from, size_t bytes)
{
    osh_mark(pe, OSH_DIRTY);
    port_put(SIM_CTX_LIBRARY, pe, to, from, bytes);
}

/* A read may overtake writes, so write a new token last and poll until it reads back. */
void osh_drain_posted(int pe)
{
    if (!PORT_POSTS_WRITES || !osh_marks[pe])
        return;
    osh_marks[pe] &= OSH_EXPOSED;
    const port_offset at =
        osh_control_offset() + offsetof(struct osh_control, tokens) + (port_offset)port_my_pe();
    uint8_t token, seen;
    port_get(SIM_CTX_LIBRARY, pe, &token, at, 1);
    token++;
    port_put(SIM_CTX_LIBRARY, pe, at, &token, 1);
    do
        port_get(SIM_CTX_LIBRARY, pe, &seen, at, 1);
    while (seen != token);
}

void osh_drain_all_posted(void)
{
    for (int pe = PORT_POSTS_WRITES ? port_pe_count() : 0; pe-- > 0;)
        if (osh_marks[pe])
            osh_drain_posted(pe);
}

/* Writes to one core keep their order, so only a port that delays them has anything to do. */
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
