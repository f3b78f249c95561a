#include "sim/tools/race/context.h"

#include <stdlib.h>

#include "sim/tools/race/buffers.h"
#include "sim/tools/race/shadow.h"

enum {
    TEAM_SLOTS = 1 << SIM_HANDLE_SLOT_BITS
};

/* The batches of one context to one PE that are not yet complete; see operation.h. */
struct path {
    race_ref writes, reads;
    bool listed;
};

struct fetch {
    int target;
    uint64_t offset;
    size_t bytes;
};

struct context {
    struct context *next;
    uintptr_t handle;
    uint32_t serial, fences;
    bool lends;
    int *targets; /* whose paths are in use */
    struct fetch *fetches;
    size_t target_count, fetch_count;
    struct path paths[];
};

static struct context *contexts; /* the last used first */
static uint32_t serials;
static size_t lenders;
static bool from_shared_team[TEAM_SLOTS] = {[SIM_TEAM_SHARED] = true};

static struct context *context_of(uintptr_t handle)
{
    struct context **link = &contexts;
    while (*link && (*link)->handle != handle)
        link = &(*link)->next;
    struct context *context = *link;
    if (context) {
        *link = context->next;
    } else {
        context = sim_race_private(1, sizeof *context + (size_t)sim_self.pes * sizeof(struct path));
        context->handle = handle;
        context->serial = handle == SIM_CTX_DEFAULT ? 0 : ++serials;
    }
    context->next = contexts;
    contexts = context;
    return context;
}

static struct path *open_path(struct context *context, int target)
{
    struct path *const path = &context->paths[target];
    if (!path->listed) {
        context->targets = sim_race_grow(context->targets, context->target_count, sizeof(int));
        context->targets[context->target_count++] = target;
        path->listed = true;
    }
    return path;
}

static void complete_batch(race_ref *batch)
{
    sim_race_witness(*batch);
    sim_race_drop(*batch);
    *batch = 0;
}

static race_ref join_batch(race_ref *batch, const struct race_operation *model, bool fenced)
{
    const race_ref last = *batch;
    if (!last || (fenced && race_operation(last)->fences != model->fences)) {
        *batch = sim_race_operation_new(model);
        sim_race_follow(*batch, last);
        sim_race_drop(last);
    }
    return race_keep(*batch);
}

static void complete_fenced(struct context *context, int target)
{
    race_ref *const batch = &context->paths[target].writes;
    if (*batch && race_operation(*batch)->fences != context->fences)
        complete_batch(batch);
    else if (*batch)
        sim_race_witness(race_operation(*batch)->earlier);
}

/* A loop of reads shares one operation, and so one record in each line. */
static race_ref blocking_read(const struct race_operation *model)
{
    static race_ref *latest; /* by target */
    if (!latest)
        latest = sim_race_private((size_t)sim_self.pes, sizeof *latest);
    race_ref *const read = &latest[model->target];
    if (!*read || race_operation(*read)->site != model->site ||
        race_operation(*read)->issued != model->issued) {
        sim_race_drop(*read);
        *read = sim_race_operation_new(model);
    }
    return race_keep(*read);
}

race_ref sim_race_issue(uintptr_t ctx, int target, race_site site, enum race_timing timing,
                        bool writes)
{
    struct context *const context = context_of(ctx);
    struct race_operation model = sim_race_blocking(site, target);
    model.context = context->serial;
    model.fences = context->fences;
    race_hold(target);
    if (timing == RACE_AFTER_FENCED)
        complete_fenced(context, target);
    if (timing == RACE_BY_FENCE_OR_QUIET || timing == RACE_BY_QUIET) {
        struct path *const path = open_path(context, target);
        const bool fenced = timing == RACE_BY_FENCE_OR_QUIET;
        model.done = RACE_NEVER;
        model.parent = join_batch(fenced ? &path->writes : &path->reads, &model, fenced);
        model.batch = fenced ? model.parent : 0;
    } else if (!writes) {
        return blocking_read(&model);
    }
    model.clock = writes ? sim_race_snapshot() : 0;
    return sim_race_operation_new(&model);
}

race_ref sim_race_issue_buffer(uintptr_t ctx, race_ref operation)
{
    struct context *const context = context_of(ctx);
    lenders += !context->lends;
    context->lends = true;
    struct race_operation model = *race_operation(operation);
    model.parent = race_keep(operation);
    model.batch = model.clock = 0;
    race_hold(sim_self.pe);
    return sim_race_operation_new(&model);
}

void sim_race_fetch_later(uintptr_t ctx, int target, uint64_t offset, size_t bytes)
{
    struct context *const context = context_of(ctx);
    context->fetches = sim_race_grow(context->fetches, context->fetch_count, sizeof(struct fetch));
    context->fetches[context->fetch_count++] = (struct fetch){target, offset, bytes};
}

void sim_race_fence(uintptr_t ctx)
{
    context_of(ctx)->fences++;
}

static void complete_path(struct context *context, int target)
{
    struct path *const path = &context->paths[target];
    if (!path->writes && !path->reads)
        return;
    race_hold(target);
    complete_batch(&path->writes);
    complete_batch(&path->reads);
}

/* From every PE if `target` is -1. */
static void receive_fetches(struct context *context, int target)
{
    size_t kept = 0;
    for (size_t i = 0; i < context->fetch_count; i++) {
        const struct fetch fetch = context->fetches[i];
        if (target < 0 || fetch.target == target)
            sim_race_shadow_observe(fetch.target, fetch.offset, fetch.bytes, RACE_BY_FLAG);
        else
            context->fetches[kept++] = fetch;
    }
    context->fetch_count = kept;
}

static void quiet(struct context *context)
{
    while (context->target_count > 0) {
        const int target = context->targets[--context->target_count];
        complete_path(context, target);
        context->paths[target].listed = false;
    }
    receive_fetches(context, -1);
    lenders -= context->lends;
    context->lends = false;
    if (lenders == 0)
        sim_race_buffers_clear();
}

void sim_race_quiet(uintptr_t ctx)
{
    quiet(context_of(ctx));
}

void sim_race_quiet_target(uintptr_t ctx, int target)
{
    struct context *const context = context_of(ctx);
    complete_path(context, target);
    receive_fetches(context, target);
}

static void destroy(struct context **link)
{
    struct context *const context = *link;
    quiet(context);
    *link = context->next;
    free(context->targets);
    free(context->fetches);
    free(context);
}

void sim_race_destroy_context(uintptr_t ctx)
{
    context_of(ctx);
    destroy(&contexts);
}

void sim_race_destroy_contexts_of(uintptr_t team)
{
    for (struct context **link = &contexts; *link;) {
        if (team == SIM_HANDLE_INVALID || (*link)->handle % TEAM_SLOTS == team % TEAM_SLOTS)
            destroy(link);
        else
            link = &(*link)->next;
    }
}

void sim_race_note_team(uintptr_t team, uintptr_t parent)
{
    from_shared_team[team % TEAM_SLOTS] = from_shared_team[parent % TEAM_SLOTS];
}

race_kind sim_race_domain_of(uintptr_t ctx)
{
    return from_shared_team[ctx % TEAM_SLOTS] ? RACE_SHARED_DOMAIN : RACE_WORLD_DOMAIN;
}
