#include "sim/tools/race/context.h"

#include <search.h>
#include <stdlib.h>
#include <sys/queue.h>

#include "sim/tools/race/buffers.h"
#include "sim/tools/race/shadow.h"

enum {
    TEAM_SLOTS = 1 << SIM_HANDLE_SLOT_BITS,
    LONGEST_SEARCH = 64, /* for a batch of another thread; any before those count as known */
};

/* The latest of a chain of batches; see operation.h. Once it is complete, it takes no more. */
struct batch {
    race_ref last;
    bool is_closed;
};

/* What one lane has sent to one PE. */
struct path {
    struct batch writes, reads;
    struct lane *lane;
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
        uint64_t issued;
    } * items;
    size_t count;
};

/*
 * One thread's use of a context. A fence or a quiet also acts on the batches of other lanes, if its
 * thread knows them to have begun. As several threads may each do that, a PE with threads keeps its
 * paths in their lists.
 */
struct lane {
    struct lane *next;
    race_thread_id thread;
    uint32_t fences;
    bool lends;
    uint64_t first_issued, last_issued;
    struct targets open;     /* whose paths are in use */
    struct targets unfenced; /* written to since the last fence */
    struct fetches fetches;
    struct path paths[]; /* by target */
};

struct context {
    uintptr_t handle;
    LIST_ENTRY(context) of_team;
    uint32_t serial;
    bool orders_stores;
    struct lane *lanes;
};

static void *contexts; /* a tsearch tree */
static struct context *last_used;
static LIST_HEAD(, context) contexts_of[TEAM_SLOTS];
static LIST_HEAD(, path) fenced_to[SIM_MAX_PES]; /* the paths with a batch that precedes stores */
static struct fetches arriving[RACE_SLOTS];      /* in each thread's call */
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
    struct context *const context = sim_race_private(1, sizeof *context);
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

static bool is_own(const struct lane *lane)
{
    return lane->thread == sim_race_self->id;
}

static bool knows(const struct lane *lane, uint64_t time)
{
    return time <= sim_race_clock[lane->thread];
}

static struct lane *own_lane(struct context *context)
{
    struct lane *lane = context->lanes;
    while (lane && !is_own(lane))
        lane = lane->next;
    if (lane)
        return lane;
    lane = sim_race_private(1, sizeof *lane + (size_t)sim_self.pes * sizeof(struct path));
    lane->next = context->lanes;
    lane->thread = sim_race_self->id;
    lane->first_issued = race_now();
    context->lanes = lane;
    return lane;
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

static race_ref join_batch(struct batch *batch, const struct race_operation *model, bool fenced)
{
    const race_ref last = batch->last;
    if (!last || batch->is_closed || (fenced && race_operation(last)->fences != model->fences)) {
        *batch = (struct batch){.last = sim_race_operation_new(model)};
        sim_race_follow(batch->last, last);
        sim_race_drop(last);
    }
    return race_keep(batch->last);
}

/* Witnesses the chain as far as this thread knows of it, or only as far as its last fence. */
static void complete_batches(const struct lane *lane, struct batch *batch, bool only_fenced)
{
    race_ref known = batch->last;
    if (!known || !knows(lane, lane->first_issued) || race_is_known(known))
        return;
    race_hold(race_operation(known)->home);
    for (int steps = 0; known && steps < LONGEST_SEARCH && !race_is_known(known); steps++) {
        const struct race_operation *const own = race_operation(known);
        if (knows(lane, own->issued) && !(only_fenced && own->fences == lane->fences))
            break;
        known = own->earlier;
    }
    sim_race_witness(known);
    batch->is_closed |= known == batch->last;
}

/* A loop of reads shares one operation, and so one record in each line. */
static race_ref blocking_read(const struct race_operation *model)
{
    static race_ref *latest; /* by target */
    if (!latest)
        latest = sim_race_private((size_t)sim_self.pes, sizeof *latest);
    race_ref *const read = &latest[model->target];
    if (!*read || race_operation(*read)->site != model->site ||
        race_operation(*read)->issued != model->issued ||
        race_operation(*read)->origin != model->origin) {
        sim_race_drop(*read);
        *read = sim_race_operation_new(model);
    }
    return race_keep(*read);
}

race_ref sim_race_issue(uintptr_t ctx, int target, race_site site, enum race_timing timing,
                        bool writes)
{
    struct context *const context = context_of(ctx);
    struct lane *const own = own_lane(context);
    struct race_operation model = sim_race_blocking(site, target);
    model.context = context->serial;
    model.fences = own->fences;
    race_hold(target);
    if (timing == RACE_AFTER_FENCED || timing == RACE_BY_FENCE_OR_QUIET)
        for (struct lane *lane = context->lanes; lane; lane = lane->next)
            if (lane != own || timing == RACE_AFTER_FENCED)
                complete_batches(lane, &lane->paths[target].writes, true);
    if (timing == RACE_BY_FENCE_OR_QUIET || timing == RACE_BY_QUIET) {
        struct path *const path = &own->paths[target];
        const bool fenced = timing == RACE_BY_FENCE_OR_QUIET;
        own->last_issued = model.issued;
        list_once(&own->open, target, &path->open);
        if (fenced && context->orders_stores)
            list_once(&own->unfenced, target, &path->unfenced);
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
    struct lane *const lane = own_lane(context_of(ctx));
    lenders += !lane->lends;
    lane->lends = true;
    struct race_operation model = *race_operation(operation);
    model.parent = race_keep(operation);
    model.batch = model.clock = 0;
    race_hold(sim_self.pe);
    return sim_race_operation_new(&model);
}

void sim_race_fetch_later(uintptr_t ctx, int target, uint64_t offset, size_t bytes)
{
    add_fetch(&own_lane(context_of(ctx))->fetches,
              (struct fetch){target, offset, bytes, race_now()});
}

void sim_race_create_context(uintptr_t ctx, long options)
{
    context_of(ctx)->orders_stores = !(options & SIM_CTX_NOSTORE);
}

static void fence(struct lane *lane)
{
    lane->fences++;
    while (lane->unfenced.count > 0) {
        const int target = lane->unfenced.pes[--lane->unfenced.count];
        struct path *const path = &lane->paths[target];
        path->unfenced = false;
        path->lane = lane;
        race_operation(path->writes.last)->precedes_stores = true; /* which only this PE reads */
        if (!path->fenced)
            LIST_INSERT_HEAD(&fenced_to[target], path, to_target);
        path->fenced = true;
    }
}

/* Other threads' writes count as complete, which is more than a fence promises. */
void sim_race_fence(uintptr_t ctx)
{
    for (struct lane *lane = context_of(ctx)->lanes; lane; lane = lane->next) {
        if (is_own(lane))
            fence(lane);
        for (size_t i = 0; !is_own(lane) && i < lane->open.count; i++)
            complete_batches(lane, &lane->paths[lane->open.pes[i]].writes, false);
    }
}

void sim_race_order_store(int target)
{
    for (struct path *path = LIST_FIRST(&fenced_to[target]), *next; path; path = next) {
        next = LIST_NEXT(path, to_target);
        complete_batches(path->lane, &path->writes, true);
        if (!race_is_threaded())
            unlist_fenced(path);
    }
}

static void complete_path(struct lane *lane, int target)
{
    struct path *const path = &lane->paths[target];
    complete_batches(lane, &path->writes, false);
    complete_batches(lane, &path->reads, false);
    if (!race_is_threaded())
        unlist_fenced(path);
}

static void see_fetched(struct fetch fetch)
{
    sim_race_shadow_observe(fetch.target, fetch.offset, fetch.bytes, RACE_BY_FLAG);
}

/*
 * From every PE if `target` is -1. A barrier or an unlock passes the clock on as it begins, but
 * under --seed it performs the fetches later. So they are seen now, and again when the call ends.
 */
static void complete_fetches(struct lane *lane, int target)
{
    struct fetches *const fetches = &lane->fetches;
    size_t kept = 0;
    for (size_t i = 0; i < fetches->count; i++) {
        const struct fetch fetch = fetches->items[i];
        if ((target >= 0 && fetch.target != target) || !knows(lane, fetch.issued)) {
            fetches->items[kept++] = fetch;
            continue;
        }
        see_fetched(fetch);
        add_fetch(&arriving[sim_race_self->slot], fetch);
        if (!is_own(lane)) /* its own quiet would not find it any more */
            add_fetch(&arriving[race_owner_of(lane->thread).slot], fetch);
    }
    fetches->count = kept;
}

void sim_race_receive_fetches(void)
{
    struct fetches *const own = &arriving[sim_race_self->slot];
    while (own->count > 0)
        see_fetched(own->items[--own->count]);
}

static void stop_lending(struct lane *lane)
{
    lenders -= lane->lends;
    lane->lends = false;
}

static void quiet(const struct context *context)
{
    for (struct lane *lane = context->lanes; lane; lane = lane->next) {
        for (size_t i = 0; i < lane->open.count; i++) {
            complete_path(lane, lane->open.pes[i]);
            lane->paths[lane->open.pes[i]].open = race_is_threaded();
        }
        if (!race_is_threaded())
            lane->open.count = 0;
        complete_fetches(lane, -1);
        if (knows(lane, lane->last_issued))
            stop_lending(lane);
    }
    if (lenders == 0)
        sim_race_buffers_return();
}

void sim_race_quiet(uintptr_t ctx)
{
    quiet(context_of(ctx));
}

void sim_race_quiet_target(uintptr_t ctx, int target)
{
    for (struct lane *lane = context_of(ctx)->lanes; lane; lane = lane->next) {
        complete_path(lane, target);
        complete_fetches(lane, target);
    }
}

static void free_lane(struct lane *lane)
{
    stop_lending(lane);
    for (int target = 0; target < sim_self.pes; target++) {
        unlist_fenced(&lane->paths[target]);
        sim_race_drop(lane->paths[target].writes.last);
        sim_race_drop(lane->paths[target].reads.last);
    }
    free(lane->open.pes);
    free(lane->unfenced.pes);
    free(lane->fetches.items);
    free(lane);
}

static void destroy(struct context *context)
{
    quiet(context);
    tdelete(context, &contexts, by_handle);
    LIST_REMOVE(context, of_team);
    last_used = NULL;
    for (struct lane *lane = context->lanes, *next; lane; lane = next) {
        next = lane->next;
        free_lane(lane);
    }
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
