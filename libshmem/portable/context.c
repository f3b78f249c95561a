/* A context is only a handle that names its team, so there is no limit on their number. */
#include "libshmem/portable/order.h"
#include "libshmem/portable/team.h"

int osh_ctx_create(osh_team team, long options, osh_ctx *ctx)
{
    struct sim_event event = osh_team_event(SIM_EVENT_CTX_CREATE, team);
    event.ctx_options = options;
    port_begin(&event);
    const bool possible =
        osh_team_find(team)->handle != SIM_HANDLE_INVALID && !(options & ~(long)OSH_CTX_OPTIONS);
    *ctx = possible ? osh_new_handle(osh_handle_slot(team)) : SIM_HANDLE_INVALID;
    port_end(&event, *ctx);
    return !possible;
}

void osh_ctx_destroy(osh_ctx ctx)
{
    struct sim_event event = osh_ctx_event(SIM_EVENT_CTX_DESTROY, ctx);
    port_begin(&event);
    if (ctx != SIM_HANDLE_INVALID)
        osh_complete(ctx);
    port_end(&event, 0);
}

osh_team osh_ctx_team(osh_ctx ctx)
{
    osh_emit(osh_ctx_event(SIM_EVENT_CTX_QUERY, ctx));
    const size_t slot = osh_handle_slot(ctx);
    return slot < OSH_FIRST_MADE_SLOT ? slot : osh_slot_entry(slot)->handle;
}

void osh_ctx_session(osh_ctx ctx)
{
    osh_emit(osh_ctx_event(SIM_EVENT_CTX_QUERY, ctx));
}
