#include "libshmem/core/order.h"

#include "libshmem/core/team.h"

uint8_t core_marks[PORT_POSTED_PES];

void core_write_posted(int pe, port_offset to, const void *from, size_t bytes)
{
    core_mark(pe, CORE_DIRTY);
    port_put(SIM_CTX_LIBRARY, pe, to, from, bytes);
}

/* One read proves nothing, as it may overtake. A changed token, read back, came after the rest. */
void core_drain_posted(int pe)
{
    if (!PORT_POSTS_WRITES || !core_marks[pe])
        return;
    core_marks[pe] &= CORE_EXPOSED;
    const port_offset at =
        core_control_offset() + offsetof(struct core_control, tokens) + (port_offset)port_my_pe();
    uint8_t token, seen;
    port_get(SIM_CTX_LIBRARY, pe, &token, at, 1);
    token++;
    port_put(SIM_CTX_LIBRARY, pe, at, &token, 1);
    do
        port_get(SIM_CTX_LIBRARY, pe, &seen, at, 1);
    while (seen != token);
}

void core_drain_all_posted(void)
{
    for (int pe = PORT_POSTS_WRITES ? port_pe_count() : 0; pe-- > 0;)
        if (core_marks[pe])
            core_drain_posted(pe);
}

/* Writes to one core keep their order, so only a port that delays them has anything to do. */
void core_fence(core_ctx ctx)
{
    struct sim_event event = core_ctx_event(SIM_EVENT_FENCE, ctx);
    port_begin(&event);
    if (ctx != SIM_HANDLE_INVALID)
        port_order(ctx);
    port_end(&event, 0);
}

void core_quiet(core_ctx ctx)
{
    struct sim_event event = core_ctx_event(SIM_EVENT_QUIET, ctx);
    port_begin(&event);
    if (ctx != SIM_HANDLE_INVALID)
        core_complete(ctx);
    port_end(&event, 0);
}

void core_quiet_pes(core_ctx ctx, const int *pes, size_t count)
{
    if (count == 0)
        return;
    struct sim_event event = core_ctx_event(SIM_EVENT_QUIET, ctx);
    event.list = pes;
    event.count = count;
    port_begin(&event);
    for (size_t i = 0; ctx != SIM_HANDLE_INVALID && i < count; i++) {
        const int target = core_ctx_target(ctx, pes[i]);
        port_complete(ctx, target);
        core_drain(target);
    }
    port_end(&event, 0);
}
