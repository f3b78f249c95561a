#include "sim/tools/race/context.h"

#include <search.h>
#include <stdlib.h>
#include <sys/queue.h>

#include "sim/tools/race/buffers.h"
#include "sim/tools/race/shadow.h"

enum {
    TEAM_SLOTS = 1 << SIM_HANDLE_SLOT_BITS
};

/* The batches of one context to one PE that are not yet complete; see operation.h. */
struct path {
    race_ref writes, reads;
    bool open, unfenced, fenced; /* which lists it is in */
    LIST_ENTRY(path) to_target;
};

struct targets {
    int *pes;
    size_t count;
};

struct fetches {
    struct fetch {
        int target;
        uint64_t offset;
        size_t bytes;
    } * items;
    size_t count;
};

struct context {
    uintptr_t handle;
    LIST_ENTRY(context) of_team;
    uint32_t serial, fences;
    bool lends, orders_stores;
    struct targets open;     /* whose paths are in use */
    struct targets unfenced; /* written to since the last fence */
    struct fetches fetches;
    struct path paths[]; /* by target */
};

static void *contexts; /* a tsearch tree */
static struct context *last_used;
static LIST_HEAD(, context) contexts_of[TEAM_SLOTS];
static LIST_HEAD(, path) fenced_to[SIM_MAX_PES]; /* the paths with a batch that precedes stores */
static struct fetches arriving;                  /* in this call */
static uint32_t serials;
static size_t lenders;
static bool from_shared_team[TEAM_SLOTS] = {[SIM_TEAM_SHARED] = true};

static int by_handle(const void *a, const void *b)
{
    const struct context *const first = a, *const second = b;
    return (first->handle > second->handle) - (first->handle < second->handle);
}

static struct context *add_context(uintptr_t handle)
{
    struct context *const context =
        sim_race_private(1, sizeof *context + (size_t)sim_self.pes * sizeof(struct path));
    context->handle = handle;
    context->serial = handle == SIM_CTX_DEFAULT ? 0 : ++serials;
    context->orders_stores = true;
    sim_race_allocated(tsearch(context, &contexts, by_handle));
    LIST_INSERT_HEAD(&contexts_of[handle % TEAM_SLOTS], context, of_team);
    return context;
}

static struct context *context_of(uintptr_t handle)
{
    if (!last_used || last_used->handle != handle) {
        struct context **const found =
            tfind(&(struct context){.handle = handle}, &contexts, by_handle);
        last_used = found ? *found : add_context(handle);
    }
    return last_used;
}

static void list_once(struct targets *targets, int target, bool *listed)
{
    if (*listed)
        return;
    targets->pes = sim_race_grow(targets->pes, targets->count, sizeof *targets->pes);
    targets->pes[targets->count++] = target;
    *listed = true;
}

static void add_fetch(struct fetches *fetches, struct fetch fetch)
{
    fetches->items = sim_race_grow(fetches->items, fetches->count, sizeof fetch);
    fetches->items[fetches->count++] = fetch;
}

static void unlist_fenced(struct path *path)
{
    if (path->fenced)
        LIST_REMOVE(path, to_target);
    path->fenced = false;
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
        struct path *const path = &context->paths[target];
        const bool fenced = timing == RACE_BY_FENCE_OR_QUIET;
        list_once(&context->open, target, &path->open);
        if (fenced && context->orders_stores)
            list_once(&context->unfenced, target, &path->unfenced);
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
    add_fetch(&context_of(ctx)->fetches, (struct fetch){target, offset, bytes});
}

void sim_race_create_context(uintptr_t ctx, long options)
{
    context_of(ctx)->orders_stores = !(options & SIM_CTX_NOSTORE);
}

void sim_race_fence(uintptr_t ctx)
{
    struct context *const context = context_of(ctx);
    context->fences++;
    while (context->unfenced.count > 0) {
        const int target = context->unfenced.pes[--context->unfenced.count];
        struct path *const path = &context->paths[target];
        path->unfenced = false;
        if (!path->writes)
            continue;
        race_operation(path->writes)->precedes_stores = true; /* which only this PE reads */
        if (!path->fenced)
            LIST_INSERT_HEAD(&fenced_to[target], path, to_target);
        path->fenced = true;
    }
}

void sim_race_order_store(int target)
{
    for (struct path *path; (path = LIST_FIRST(&fenced_to[target]));) {
        unlist_fenced(path);
        race_hold(target);
        if (path->writes && race_operation(path->writes)->precedes_stores)
            complete_batch(&path->writes);
        else if (path->writes)
            sim_race_witness(race_operation(path->writes)->earlier);
    }
}

static void complete_path(struct context *context, int target)
{
    struct path *const path = &context->paths[target];
    unlist_fenced(path);
    if (!path->writes && !path->reads)
        return;
    race_hold(target);
    complete_batch(&path->writes);
    complete_batch(&path->reads);
}

static void see_fetched(struct fetch fetch)
{
    sim_race_shadow_observe(fetch.target, fetch.offset, fetch.bytes, RACE_BY_FLAG);
}

/*
 * From every PE if `target` is -1. A barrier or an unlock passes the clock on as it begins, but
 * under --seed it performs the fetches later. So they are seen now, and again when the call ends.
 */
static void complete_fetches(struct context *context, int target)
{
    struct fetches *const fetches = &context->fetches;
    size_t kept = 0;
    for (size_t i = 0; i < fetches->count; i++) {
        const struct fetch fetch = fetches->items[i];
        if (target >= 0 && fetch.target != target) {
            fetches->items[kept++] = fetch;
            continue;
        }
        see_fetched(fetch);
        add_fetch(&arriving, fetch);
    }
    fetches->count = kept;
}

void sim_race_receive_fetches(void)
{
    while (arriving.count > 0)
        see_fetched(arriving.items[--arriving.count]);
}

static void quiet(struct context *context)
{
    while (context->open.count > 0) {
        const int target = context->open.pes[--context->open.count];
        complete_path(context, target);
        context->paths[target].open = false;
    }
    complete_fetches(context, -1);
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
    complete_fetches(context, target);
}

static void destroy(struct context *context)
{
    quiet(context);
    tdelete(context, &contexts, by_handle);
    LIST_REMOVE(context, of_team);
    last_used = NULL;
    free(context->open.pes);
    free(context->unfenced.pes);
    free(context->fetches.items);
    free(context);
}

void sim_race_destroy_context(uintptr_t ctx)
{
    destroy(context_of(ctx));
}

static void destroy_all_in(size_t slot)
{
    for (struct context *context = LIST_FIRST(&contexts_of[slot]), *next; context; context = next) {
        next = LIST_NEXT(context, of_team);
        destroy(context);
    }
}

void sim_race_destroy_contexts_of(uintptr_t team)
{
    if (team != SIM_HANDLE_INVALID)
        destroy_all_in(team % TEAM_SLOTS);
    for (size_t slot = 0; team == SIM_HANDLE_INVALID && slot < TEAM_SLOTS; slot++)
        destroy_all_in(slot);
}

void sim_race_note_team(uintptr_t team, uintptr_t parent)
{
    from_shared_team[team % TEAM_SLOTS] = from_shared_team[parent % TEAM_SLOTS];
}

race_kind sim_race_domain_of(uintptr_t ctx)
{
    return from_shared_team[ctx % TEAM_SLOTS] ? RACE_SHARED_DOMAIN : RACE_WORLD_DOMAIN;
}
