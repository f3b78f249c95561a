#include "sim/pe/hooks.h"

#include "sim/pe/call.h"
#include "sim/pe/report.h"
#include "sim/pe/self.h"

SIM_THREAD_LOCAL struct sim_call sim_call;

extern const struct sim_tool sim_check_tool;
extern const struct sim_tool sim_crash_tool;
extern const struct sim_tool sim_debug_tool;
extern const struct sim_tool sim_log_tool;
extern const struct sim_tool sim_memcheck_tool;
extern const struct sim_tool sim_profile_tool;
extern const struct sim_tool sim_race_tool __attribute__((weak)); /* not in every library */
extern const struct sim_tool sim_schedule_tool;

/* In the order of their hooks. */
/* clang-format off */
static const struct sim_tool *const known[] = {
    &sim_debug_tool, /* it only holds the process, which must not have a turn then */
    &sim_schedule_tool, /* first: other features see a call only in its PE's turn */
    &sim_log_tool,
    &sim_crash_tool,
    &sim_memcheck_tool,
    &sim_check_tool, /* before those that would act on a wrong call */
    &sim_race_tool,
    &sim_profile_tool,
};
/* clang-format on */

enum {
    KNOWN = sizeof known / sizeof(const struct sim_tool *)
};

static const struct sim_tool *active[KNOWN];
static size_t active_count;

void sim_hooks_start(void)
{
    for (size_t i = 0; i < KNOWN; i++) {
        const struct sim_tool *const tool = known[i];
        if (!tool || (tool->start && !tool->start()))
            continue;
        active[active_count++] = tool;
        const bool taps = tool->access || tool->defer || tool->complete || tool->order ||
                          tool->wait || tool->idle;
        sim_self.hooked |= taps;
        sim_self.observed |= tool->begin || tool->end || tool->needs_every_event;
        sim_self.every_event |= tool->needs_every_event;
    }
}

void sim_hooks_stop(void)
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

void sim_hooks_begin(const struct sim_event *event)
{
    if (sim_self.forked) {
        refuse_in_forked_child(event);
        return;
    }
    for (size_t i = 0; i < active_count; i++)
        if (active[i]->begin)
            active[i]->begin(event);
}

void sim_hooks_end(const struct sim_event *event)
{
    for (size_t i = sim_self.forked ? 0 : active_count; i-- > 0;)
        if (active[i]->end)
            active[i]->end(event);
}

bool sim_hooks_access(const struct sim_access *access)
{
    for (size_t i = 0; i < active_count; i++)
        if (active[i]->access && active[i]->access(access))
            return true;
    return false;
}

bool sim_hooks_defer(uintptr_t ctx, int pe, void (*task)(const void *job), const void *job,
                     size_t job_bytes)
{
    for (size_t i = 0; i < active_count; i++)
        if (active[i]->defer && active[i]->defer(ctx, pe, task, job, job_bytes))
            return true;
    return false;
}

void sim_hooks_complete(uintptr_t ctx, int pe)
{
    for (size_t i = 0; i < active_count; i++)
        if (active[i]->complete)
            active[i]->complete(ctx, pe);
}

void sim_hooks_order(uintptr_t ctx)
{
    for (size_t i = 0; i < active_count; i++)
        if (active[i]->order)
            active[i]->order(ctx);
}

bool sim_hooks_wait(const struct sim_wait *wait)
{
    for (size_t i = 0; i < active_count; i++)
        if (active[i]->wait && active[i]->wait(wait))
            return true;
    return false;
}

bool sim_hooks_idle(void)
{
    for (size_t i = 0; i < active_count; i++)
        if (active[i]->idle && active[i]->idle())
            return true;
    return false;
}
