#include "sim/pe/hooks.h"

#include "sim/pe/call.h"
#include "sim/pe/finding.h"
#include "sim/pe/self.h"

SIM_THREAD_LOCAL struct sim_call sim_call = {.fast_path_pes =
                                                 &sim_self.other_threads_fast_path_pes};

static const struct sim_tool *active[SIM_MAX_TOOLS];
static size_t active_count;

/* Their own list, which ends with a null, as a strided transfer runs them for each element. */
static bool (*access_hooks[SIM_MAX_TOOLS + 1])(const struct sim_access *access);

void sim_hooks_before_forks(void)
{
    for (size_t i = 0; i < SIM_MAX_TOOLS; i++)
        if (sim_tools[i] && sim_tools[i]->before_forks)
            sim_tools[i]->before_forks();
}

void sim_hooks_start(void)
{
    for (size_t i = 0; i < SIM_MAX_TOOLS; i++)
        if (sim_tools[i] && (!sim_tools[i]->start || sim_tools[i]->start()))
            active[active_count++] = sim_tools[i];
    for (size_t i = 0, count = 0; i < active_count; i++)
        if (active[i]->access)
            access_hooks[count++] = active[i]->access;
}

struct sim_needs sim_hooks_needs(void)
{
    struct sim_needs needs = {0};
    for (size_t i = 0; i < active_count; i++) {
        const struct sim_tool *const tool = active[i];
        needs.events |= tool->begin || tool->end || tool->needs_every_event;
        needs.every_event |= tool->needs_every_event;
        needs.port |=
            tool->access || tool->defer || tool->quiet || tool->fence || tool->wait || tool->idle;
        needs.tree_collectives |= tool->needs_tree_collectives;
        needs.one_cpu |= tool->needs_one_cpu;
    }
    return needs;
}

void sim_hooks_stop(void)
{
    for (size_t i = active_count; i-- > 0;)
        if (active[i]->stop)
            active[i]->stop();
}

/* A child may make queries, and its exit handlers may free and finalize, which do nothing. */
static void refuse_in_forked_child(const struct sim_event *event)
{
    if (event->kind != SIM_EVENT_QUERY && event->kind != SIM_EVENT_TEAM_QUERY &&
        event->kind != SIM_EVENT_FINALIZE && event->kind != SIM_EVENT_FREE &&
        event->kind != SIM_EVENT_GLOBAL_EXIT)
        sim_stop(SIM_FINDING_FORK, "misuse: a child forked by PE %d called %s, but it is not a PE",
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
    for (size_t i = 0; access_hooks[i]; i++)
        if (access_hooks[i](access))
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

void sim_hooks_quiet(uintptr_t ctx, int pe)
{
    for (size_t i = 0; i < active_count; i++)
        if (active[i]->quiet)
            active[i]->quiet(ctx, pe);
}

void sim_hooks_fence(uintptr_t ctx)
{
    for (size_t i = 0; i < active_count; i++)
        if (active[i]->fence)
            active[i]->fence(ctx);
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

void sim_hooks_before_exit(void)
{
    for (size_t i = 0; i < active_count; i++)
        if (active[i]->before_exit)
            active[i]->before_exit();
}

void sim_hooks_block_changed(enum sim_block_change change, struct sim_block *block,
                             size_t old_bytes)
{
    for (size_t i = 0; i < active_count; i++)
        if (active[i]->block_changed)
            active[i]->block_changed(change, block, old_bytes);
}

void sim_hooks_quit(void)
{
    for (size_t i = 0; i < active_count; i++)
        if (active[i]->quit)
            active[i]->quit();
}
