/* Puts, gets, atomics, waits, locks and the calls that order them. */
#include "sim/memory/address.h"
#include "sim/tools/race/context.h"
#include "sim/tools/race/events.h"
#include "sim/tools/race/memory.h"
#include "sim/tools/race/shadow.h"

enum {
    SIGNAL_KIND =
        RACE_WRITES | RACE_FENCED | RACE_ATOMIC | RACE_SIGNAL | SIM_UNSIGNED | sizeof(uint64_t),
    LOCK_KIND = RACE_WRITES | RACE_ATOMIC | RACE_LOCK_DOMAIN,
};

/* -1 if there is no such PE, which only a run without checks lets through. */
static int target_of(const struct sim_event *event, int pe)
{
    return pe >= 0 && pe < event->set.size ? sim_set_member(&event->set, pe) : -1;
}

static bool blocks(const struct sim_event *event)
{
    return !(event->flags & SIM_NONBLOCKING);
}

static struct race_span span_of(const struct sim_event *event, const void *address,
                                ptrdiff_t stride)
{
    return sim_race_strided(address, sim_element_size(event->flags), event->count, event->blocks,
                            stride);
}

static void lend(const struct sim_event *event, struct race_span buffer, race_kind kind,
                 race_ref operation)
{
    const race_ref buffer_use = sim_race_issue_buffer(event->ctx, operation);
    sim_race_touch_later(buffer, kind, buffer_use);
    sim_race_drop(buffer_use);
}

static race_kind kind_of_put(const struct sim_event *event)
{
    if (event->signal || event->count != 1 || event->blocks != 1)
        return RACE_PIECES;
    return event->flags & SIM_BY_VALUE ? RACE_FLAG : 0;
}

static void put(const struct sim_event *event, int target, race_site site)
{
    const struct race_span source = span_of(event, event->source, event->source_stride);
    if (blocks(event))
        sim_race_touch(source, RACE_READS, site);
    const race_ref operation =
        sim_race_issue(event->ctx, target, site, RACE_BY_FENCE_OR_QUIET, true);
    sim_race_reach(span_of(event, event->dest, event->dest_stride),
                   RACE_WRITES | RACE_FENCED | kind_of_put(event), operation);
    if (event->signal)
        sim_race_reach(race_span(event->signal, sizeof *event->signal),
                       SIGNAL_KIND | sim_race_domain_of(event->ctx), operation);
    if (!blocks(event))
        lend(event, source, RACE_READS, operation);
    sim_race_drop(operation);
    sim_race_tick();
}

static void get(const struct sim_event *event, int target, race_site site)
{
    const struct race_span dest = span_of(event, event->dest, event->dest_stride);
    const race_ref operation = sim_race_issue(event->ctx, target, site,
                                              blocks(event) ? RACE_AT_ONCE : RACE_BY_QUIET, false);
    sim_race_reach(span_of(event, event->source, event->source_stride), RACE_READS, operation);
    if (blocks(event)) {
        sim_race_drop(operation);
        sim_race_touch(dest, RACE_WRITES, site);
        return;
    }
    lend(event, dest, RACE_WRITES, operation);
    sim_race_drop(operation);
    sim_race_tick();
}

/* A fence does not order the delivery of the value that a non-blocking atomic fetches. */
static void fetch_later(const struct sim_event *event, int target, race_site site)
{
    const size_t size = sim_element_size(event->flags);
    const race_ref reply = sim_race_issue(event->ctx, target, site, RACE_BY_QUIET, false);
    lend(event, race_span(event->fetched, size), RACE_WRITES, reply);
    sim_race_drop(reply);
    sim_race_fetch_later(event->ctx, target, sim_offset_of(event->dest), size);
}

static void atomic(const struct sim_event *event, int target, race_site site)
{
    const bool writes = (event->flags & SIM_OP_MASK) != SIM_FETCH,
               awaited = event->fetched && blocks(event);
    const enum race_timing timing = awaited ? RACE_AFTER_FENCED : RACE_BY_FENCE_OR_QUIET;
    const race_kind kind = RACE_ATOMIC | RACE_FENCED | (event->flags & RACE_TYPE_MASK) |
                           sim_race_domain_of(event->ctx) | (writes ? RACE_WRITES : 0) |
                           (event->flags & SIM_SIGNAL ? RACE_SIGNAL : 0);
    const race_ref operation = sim_race_issue(event->ctx, target, site, timing, writes);
    sim_race_reach(race_span(event->dest, sim_element_size(event->flags)), kind, operation);
    sim_race_drop(operation);
    if (event->fetched && !awaited)
        fetch_later(event, target, site);
    if (writes || !awaited)
        sim_race_tick();
}

/* Only clearing a lock passes its holder's clock on. */
static void use_lock(const struct sim_event *event, int home, race_site site)
{
    const bool clears = event->kind == SIM_EVENT_CLEAR_LOCK;
    if (clears)
        sim_race_quiet(SIM_CTX_DEFAULT);
    const race_ref operation = sim_race_issue(SIM_CTX_DEFAULT, home, site, RACE_AT_ONCE, clears);
    sim_race_reach(race_span(event->dest, sim_element_size(event->flags)),
                   clears ? LOCK_KIND : LOCK_KIND & ~RACE_WRITES, operation);
    sim_race_drop(operation);
    if (clears)
        sim_race_tick();
}

static void quiet(const struct sim_event *event)
{
    const int *const pes = event->quiet.pes;
    if (!pes)
        sim_race_quiet(event->ctx);
    for (size_t i = 0; pes && i < event->quiet.count; i++)
        if (target_of(event, pes[i]) >= 0)
            sim_race_quiet_target(event->ctx, target_of(event, pes[i]));
}

/*
 * Finding that a comparison fails is seeing the variable too. Only an `any` that returns an index
 * may have passed over the others.
 */
static void waited(const struct sim_event *event)
{
    const size_t size = sim_element_size(event->flags);
    const char *const variables = event->dest;
    const int *const masked = event->wait.status;
    if ((event->flags & SIM_OP_MASK) == SIM_ANY && event->result < event->count) {
        sim_race_see(variables + event->result * size, size);
        return;
    }
    for (size_t i = 0; i < event->count; i++)
        if (!masked || !masked[i])
            sim_race_see(variables + i * size, size);
}

void sim_race_transfer_begins(const struct sim_event *event)
{
    const int target = target_of(event, event->pe);
    if (target < 0)
        return;
    switch (event->kind) {
    case SIM_EVENT_PUT:
        put(event, target, race_site_of_this_call());
        break;
    case SIM_EVENT_GET:
        get(event, target, race_site_of_this_call());
        break;
    case SIM_EVENT_ATOMIC:
        atomic(event, target, race_site_of_this_call());
        break;
    case SIM_EVENT_SET_LOCK:
    case SIM_EVENT_TEST_LOCK:
    case SIM_EVENT_CLEAR_LOCK:
        use_lock(event, target, race_site_of_this_call());
        break;
    case SIM_EVENT_FENCE:
        sim_race_fence(event->ctx);
        break;
    default:
        break;
    }
}

static void see_at_target(const struct sim_event *event, const void *variable,
                          enum race_channel channel)
{
    const int target = target_of(event, event->pe);
    if (target >= 0)
        sim_race_shadow_observe(target, sim_offset_of(variable), sim_element_size(event->flags),
                                channel);
}

void sim_race_transfer_ends(const struct sim_event *event)
{
    switch (event->kind) {
    case SIM_EVENT_GET: /* it learns something only from a race, such as a poll that is suppressed
                         */
        if (blocks(event) && event->count == 1 && event->blocks == 1)
            see_at_target(event, event->source, RACE_BY_FLAG);
        break;
    case SIM_EVENT_ATOMIC:
        if (event->fetched && blocks(event))
            see_at_target(event, event->dest, RACE_BY_FLAG);
        break;
    case SIM_EVENT_SET_LOCK:
    case SIM_EVENT_TEST_LOCK:
        if (event->result == 0)
            see_at_target(event, event->dest, RACE_BY_LOCK);
        break;
    case SIM_EVENT_WAIT:
        waited(event);
        break;
    case SIM_EVENT_QUIET:
        quiet(event);
        break;
    case SIM_EVENT_CTX_CREATE:
        sim_race_create_context(event->result, event->ctx_options);
        break;
    case SIM_EVENT_CTX_DESTROY:
        sim_race_destroy_context(event->ctx);
        break;
    default:
        break;
    }
}
