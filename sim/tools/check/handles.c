/* Which teams and contexts are alive, and where the last ones ended. */
#include "sim/tools/check/check.h"

#include <inttypes.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <sys/queue.h>

#include "sim/memory/tree.h"

enum {
    TEAM_SLOTS = 1 << SIM_HANDLE_SLOT_BITS,
    QUICK_CONTEXTS = 256,
    GRAVES = 256
};

struct context {
    uintptr_t handle;
    uintptr_t owner; /* the thread, if it is private */
    const void *created_at;
    LIST_ENTRY(context) siblings;
};

struct grave {
    uintptr_t handle;
    const void *site;
    const char *routine;
};

/* Allocated when first needed, as most programs make no team or context. */
static struct handles {
    void *contexts;
    LIST_HEAD(, context) contexts_of[TEAM_SLOTS];
    struct {
        uintptr_t handle, owner;
    } quick[QUICK_CONTEXTS]; /* some of the live ones, read without the mutex */
    struct grave graves[GRAVES];
    size_t burials;
} * handles;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void lock(void)
{
    pthread_mutex_lock(&mutex);
    if (!handles)
        __atomic_store_n(&handles, calloc(1, sizeof *handles), __ATOMIC_RELEASE);
    if (!handles)
        sim_fail(SIM_EXIT_FAILURE, "PE %d has no memory left to keep track of handles",
                 sim_self.pe);
}

static void unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

static size_t quick_index(uintptr_t handle)
{
    return (handle >> SIM_HANDLE_SLOT_BITS) % QUICK_CONTEXTS;
}

static bool is_usable_by_this_thread(uintptr_t owner)
{
    return !owner || owner == (uintptr_t)pthread_self();
}

static int by_handle(const void *a, const void *b)
{
    const uintptr_t first = ((const struct context *)a)->handle;
    const uintptr_t second = ((const struct context *)b)->handle;
    return (first > second) - (first < second);
}

static struct context *find_context(uintptr_t handle)
{
    struct context *const *const found =
        tfind(&(struct context){.handle = handle}, &handles->contexts, by_handle);
    return found ? *found : NULL;
}

static void bury(uintptr_t handle)
{
    handles->graves[handles->burials++ % GRAVES] =
        (struct grave){handle, sim_call_site(), sim_call_routine()};
}

static void bury_context(struct context *context)
{
    bury(context->handle);
    __atomic_store_n(&handles->quick[quick_index(context->handle)].handle, 0, __ATOMIC_RELAXED);
    LIST_REMOVE(context, siblings);
    tdelete(context, &handles->contexts, by_handle);
    free(context);
}

/* With the mutex held. */
static _Noreturn void refuse_dead(const char *name, const char *kind, uintptr_t handle)
{
    for (const struct grave *grave = handles->graves; grave < handles->graves + GRAVES; grave++)
        if (grave->handle == handle)
            sim_refuse(SIM_FINDING_HANDLE, "%s was destroyed by %s", name,
                       sim_say_call(sim_self.pe, grave->routine, (uintptr_t)grave->site).text);
    if (check_finalized_at)
        sim_refuse(
            SIM_FINDING_HANDLE,
            "%s is not a live %s: it was never created, or shmem_finalize at %s destroyed it", name,
            kind, sim_say_site(check_finalized_at).text);
    sim_refuse(SIM_FINDING_HANDLE,
               "%s is %#" PRIxPTR ", which is not a live %s: was it ever created?", name, handle,
               kind);
}

void check_team(const struct sim_event *event)
{
    if (event->team == SIM_HANDLE_INVALID || event->set.size > 0)
        return;
    lock();
    refuse_dead("team", "team", event->team);
}

void check_require_team(const struct sim_event *event)
{
    if (event->team == SIM_HANDLE_INVALID)
        sim_refuse(SIM_FINDING_HANDLE,
                   "team is SHMEM_TEAM_INVALID\n"
                   "  a split gives that to the PEs that it leaves out, and they must not call");
    check_team(event);
}

static bool is_plainly_good(uintptr_t ctx)
{
    const struct handles *const known = __atomic_load_n(&handles, __ATOMIC_ACQUIRE);
    return ctx == SIM_CTX_DEFAULT || ctx == SIM_HANDLE_INVALID ||
           (known &&
            __atomic_load_n(&known->quick[quick_index(ctx)].handle, __ATOMIC_ACQUIRE) == ctx &&
            is_usable_by_this_thread(
                __atomic_load_n(&known->quick[quick_index(ctx)].owner, __ATOMIC_RELAXED)));
}

static void remember(const struct context *context)
{
    const size_t index = quick_index(context->handle);
    __atomic_store_n(&handles->quick[index].owner, context->owner, __ATOMIC_RELAXED);
    __atomic_store_n(&handles->quick[index].handle, context->handle, __ATOMIC_RELEASE);
}

void check_context(const struct sim_event *event)
{
    if (is_plainly_good(event->ctx))
        return;
    lock();
    const struct context *const context = find_context(event->ctx);
    if (!context)
        refuse_dead("ctx", "context", event->ctx);
    /* A question about a context is no use of it. */
    if (event->kind != SIM_EVENT_CTX_QUERY && !is_usable_by_this_thread(context->owner))
        sim_call_finding(
            SIM_FINDING_PRIVATE_CONTEXT,
            "ctx belongs to another thread, which created it with SHMEM_CTX_PRIVATE at %s",
            sim_say_site(context->created_at).text);
    remember(context);
    unlock();
}

void check_require_context(const struct sim_event *event)
{
    if (event->ctx == SIM_HANDLE_INVALID)
        sim_refuse(SIM_FINDING_HANDLE,
                   "ctx is SHMEM_CTX_INVALID\n  did its creation return an error?");
    check_context(event);
}

void check_note_context(const struct sim_event *event)
{
    if (event->result == SIM_HANDLE_INVALID)
        return;
    const struct context made = {
        .handle = event->result,
        .owner = event->ctx_options & SIM_CTX_PRIVATE ? (uintptr_t)pthread_self() : 0,
        .created_at = sim_call_site()};
    lock();
    struct context *const context =
        sim_tree_add_copy(&handles->contexts, &made, sizeof made, by_handle);
    LIST_INSERT_HEAD(&handles->contexts_of[event->team % TEAM_SLOTS], context, siblings);
    remember(context);
    unlock();
}

void check_context_destroy(const struct sim_event *event)
{
    if (event->ctx == SIM_CTX_DEFAULT)
        sim_refuse(SIM_FINDING_HANDLE, "ctx is SHMEM_CTX_DEFAULT, which cannot be destroyed");
    if (event->ctx == SIM_HANDLE_INVALID)
        return;
    check_context(event);
    lock();
    struct context *const context = find_context(event->ctx);
    if (context)
        bury_context(context);
    unlock();
}

static void bury_contexts_of(size_t slot, bool private_too)
{
    for (struct context *context = LIST_FIRST(&handles->contexts_of[slot]), *next; context;
         context = next) {
        if (context->owner && !private_too)
            sim_call_finding(SIM_FINDING_PRIVATE_CONTEXT,
                             "team still has a context created with SHMEM_CTX_PRIVATE at %s\n"
                             "  destroy that first",
                             sim_say_site(context->created_at).text);
        next = LIST_NEXT(context, siblings);
        bury_context(context);
    }
}

void check_team_destroy(const struct sim_event *event)
{
    if (event->team == SIM_TEAM_WORLD || event->team == SIM_TEAM_SHARED)
        sim_refuse(SIM_FINDING_HANDLE, "team is SHMEM_TEAM_%s, which cannot be destroyed",
                   event->team == SIM_TEAM_WORLD ? "WORLD" : "SHARED");
    if (event->team == SIM_HANDLE_INVALID)
        return;
    check_team(event);
    lock();
    bury_contexts_of(event->team % TEAM_SLOTS, false);
    bury(event->team);
    unlock();
}

void check_note_finalize(void)
{
    if (!handles)
        return;
    lock();
    for (size_t slot = 0; slot < TEAM_SLOTS; slot++)
        bury_contexts_of(slot, true);
    unlock();
}
