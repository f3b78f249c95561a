/* A context is only a handle that names its team, so there is no limit on their number. */
#include "libshmem/core/order.h"
#include "libshmem/core/team.h"

int core_ctx_create(core_team team, long options, core_ctx *ctx)
{
    struct sim_event event = core_team_event(SIM_EVENT_CTX_CREATE, team);
    event.count = (size_t)options;
    port_begin(&event);
    const bool possible =
        core_team_find(team)->handle != SIM_HANDLE_INVALID && !(options & ~(long)CORE_CTX_OPTIONS);
    *ctx = possible ? core_new_handle(core_handle_slot(team)) : SIM_HANDLE_INVALID;
    port_end(&event, *ctx);
    return !possible;
}

void core_ctx_destroy(core_ctx ctx)
{
    struct sim_event event = core_ctx_event(SIM_EVENT_CTX_DESTROY, ctx);
    port_begin(&event);
    if (ctx != SIM_HANDLE_INVALID)
        core_complete(ctx);
    port_end(&event, 0);
}

core_team core_ctx_team(core_ctx ctx)
{
    core_emit(core_ctx_event(SIM_EVENT_CTX_QUERY, ctx));
    return core_slot_entry(core_handle_slot(ctx))->handle;
}

void core_ctx_session(core_ctx ctx)
{
    core_emit(core_ctx_event(SIM_EVENT_CTX_QUERY, ctx));
}
