#include "libshmem/portable/order.h"

#include "libshmem/portable/team.h"

struct osh_marks osh_marks;

/* A read may overtake writes, so write a new token last and poll until it reads back. */
static inline void exchange_token(int pe)
{
    static uint8_t tokens[PORT_POSTED_PES]; /* by writer */
    const port_offset at = port_offset_of(&tokens[port_my_pe()]);
    const uint8_t old = (uint8_t)port_load(pe, at, 1);
    port_store(pe, at, old + 1U, 1);
    while (port_load(pe, at, 1) == old)
        continue;
}

void osh_drain_posted(int pe)
{
    if (!PORT_POSTS_WRITES || !(osh_marks.dirty & osh_mark_bit(pe)))
        return;
    osh_marks.dirty = (osh_marks.dirty ^ osh_mark_bit(pe)) | osh_marks.exposed;
    port_order(SIM_CTX_LIBRARY); /* the token must not pass DMA */
    pe &= PORT_DIRTY_BITS - 1;
    do
        exchange_token(pe);
    while ((pe += PORT_DIRTY_BITS) < port_pe_count());
}

void osh_drain_all_posted(void)
{
    int pe = 0;
    for (uint32_t dirty = osh_marks.dirty; dirty; dirty >>= 1, pe++)
        if (dirty & 1)
            osh_drain_posted(pe);
}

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
