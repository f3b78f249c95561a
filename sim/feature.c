#include "sim/feature.h"

#include "sim/call.h"
#include "sim/report.h"
#include "sim/self.h"

SIM_THREAD_LOCAL struct sim_call sim_call;

extern const struct sim_feature sim_check_feature;
extern const struct sim_feature sim_crash_feature;
extern const struct sim_feature sim_debug_feature;
extern const struct sim_feature sim_log_feature;
extern const struct sim_feature sim_memcheck_feature;
extern const struct sim_feature sim_profile_feature;
extern const struct sim_feature sim_race_feature __attribute__((weak)); /* not in every library */
extern const struct sim_feature sim_schedule_feature;

/* In the order of their hooks. */
/* clang-format off */
static const struct sim_feature *const known[] = {
    &sim_debug_feature, /* it only holds the process, which must not have a turn then */
    &sim_schedule_feature, /* first: other features see a call only in its PE's turn */
    &sim_log_feature,
    &sim_crash_feature,
    &sim_memcheck_feature,
    &sim_check_feature, /* before those that would act on a wrong call */
    &sim_race_feature,
    &sim_profile_feature,
};
/* clang-format on */

enum {
    KNOWN = sizeof known / sizeof(const struct sim_feature *)
};

static const struct sim_feature *active[KNOWN];
static size_t active_count;

void sim_features_start(void)
{
    for (size_t i = 0; i < KNOWN; i++) {
        const struct sim_feature *const feature = known[i];
        if (!feature || (feature->start && !feature->start()))
            continue;
        active[active_count++] = feature;
        const bool taps = feature->access || feature->postpone || feature->complete ||
                          feature->order || feature->wait || feature->idle;
        sim_self.tapped |= taps;
        sim_self.observed |= feature->begin || feature->end || feature->needs_every_event;
        sim_self.every_event |= feature->needs_every_event;
    }
}

void sim_features_stop(void)
{
    for (size_t i = active_count; i-- > 0;)
        if (active[i]->stop)
            active[i]->stop();
}

/* It may ask questions, and its exit handlers may finalize, which does nothing. */
static void refuse_in_forked_child(const struct sim_event *event)
{
    if (event->kind != SIM_EVENT_QUERY && event->kind != SIM_EVENT_TEAM_QUERY &&
        event->kind != SIM_EVENT_FINALIZE && event->kind != SIM_EVENT_FREE &&
        event->kind != SIM_EVENT_GLOBAL_EXIT)
        sim_fail(SIM_EXIT_MISUSE, "misuse: a child forked by PE %d called %s, but it is not a PE",
                 sim_self.pe, sim_call_routine());
}

void sim_features_begin(const struct sim_event *event)
{
    if (sim_self.forked) {
        refuse_in_forked_child(event);
        return;
    }
    for (size_t i = 0; i < active_count; i++)
        if (active[i]->begin)
            active[i]->begin(event);
}

void sim_features_end(const struct sim_event *event)
{
    for (size_t i = sim_self.forked ? 0 : active_count; i-- > 0;)
        if (active[i]->end)
            active[i]->end(event);
}

bool sim_features_access(const struct sim_access *access)
{
    for (size_t i = 0; i < active_count; i++)
        if (active[i]->access && active[i]->access(access))
            return true;
    return false;
}

bool sim_features_postpone(uintptr_t ctx, int pe, void (*task)(const void *job), const void *job,
                           size_t job_bytes)
{
    for (size_t i = 0; i < active_count; i++)
        if (active[i]->postpone && active[i]->postpone(ctx, pe, task, job, job_bytes))
            return true;
    return false;
}

void sim_features_complete(uintptr_t ctx, int pe)
{
    for (size_t i = 0; i < active_count; i++)
        if (active[i]->complete)
            active[i]->complete(ctx, pe);
}

void sim_features_order(uintptr_t ctx)
{
    for (size_t i = 0; i < active_count; i++)
        if (active[i]->order)
            active[i]->order(ctx);
}

bool sim_features_wait(const struct sim_wait *wait)
{
    for (size_t i = 0; i < active_count; i++)
        if (active[i]->wait && active[i]->wait(wait))
            return true;
    return false;
}

bool sim_features_idle(void)
{
    for (size_t i = 0; i < active_count; i++)
        if (active[i]->idle && active[i]->idle())
            return true;
    return false;
}
