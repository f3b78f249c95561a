#include "host/daemon/hooks.h"

#include "host/daemon/job.h"

extern const struct host_tool host_chip_tool;
extern const struct host_tool host_gdb_tool;
extern const struct host_tool host_profile_tool;
extern const struct host_tool host_prompt_tool;
extern const struct host_tool host_report_tool;
extern const struct host_tool host_seed_tool;
extern const struct host_tool host_timeout_tool;

/* clang-format off */
static const struct host_tool *const tools[] = {
    &host_chip_tool,
    &host_gdb_tool,
    &host_prompt_tool,
    &host_seed_tool,
    &host_report_tool,
    &host_timeout_tool,
    &host_profile_tool,
};
/* clang-format on */

size_t host_tool_count(void)
{
    return sizeof tools / sizeof tools[0]; /* NOLINT(bugprone-sizeof-expression) */
}

void **host_tool_state(struct host_job *job, const struct host_tool *tool)
{
    size_t index = 0;
    while (index + 1 < host_tool_count() && tools[index] != tool)
        index++;
    return &job->tool_states[index];
}

bool host_hooks_plan(struct host_request *request, char error[SIM_ERROR_BYTES])
{
    for (size_t i = 0; i < host_tool_count(); i++)
        if (tools[i]->plan && !tools[i]->plan(request, error))
            return false;
    return true;
}

bool host_hooks_planned(struct host_request *request, char error[SIM_ERROR_BYTES])
{
    for (size_t i = 0; i < host_tool_count(); i++)
        if (tools[i]->planned && !tools[i]->planned(request, error))
            return false;
    return true;
}

bool host_hooks_start(struct host_job *job, char error[SIM_ERROR_BYTES])
{
    for (size_t i = 0; i < host_tool_count(); i++)
        if (tools[i]->start && !tools[i]->start(job, error))
            return false;
    return true;
}

void host_hooks_tick(struct host_job *job)
{
    for (size_t i = 0; i < host_tool_count(); i++)
        if (tools[i]->tick)
            tools[i]->tick(job);
}

bool host_hooks_report(struct host_job *job, struct host_core *core)
{
    for (size_t i = 0; i < host_tool_count(); i++)
        if (tools[i]->report && tools[i]->report(job, core))
            return true;
    return false;
}

bool host_hooks_crash(struct host_job *job, struct host_core *core)
{
    for (size_t i = 0; i < host_tool_count(); i++)
        if (tools[i]->crash && tools[i]->crash(job, core))
            return true;
    return false;
}

bool host_hooks_timeout(struct host_job *job)
{
    for (size_t i = 0; i < host_tool_count(); i++)
        if (tools[i]->timeout && tools[i]->timeout(job))
            return true;
    return false;
}

void host_hooks_exited(struct host_job *job, struct host_core *core)
{
    for (size_t i = 0; i < host_tool_count(); i++)
        if (tools[i]->exited)
            tools[i]->exited(job, core);
}

void host_hooks_ending(struct host_job *job)
{
    for (size_t i = 0; i < host_tool_count(); i++)
        if (tools[i]->ending)
            tools[i]->ending(job);
}

void host_hooks_ended(struct host_job *job)
{
    for (size_t i = 0; i < host_tool_count(); i++)
        if (tools[i]->ended)
            tools[i]->ended(job);
}
