#include "host/daemon/hooks.h"

#include "host/daemon/job.h"

size_t host_tool_count(void)
{
    size_t count = 0;
    while (host_tools[count])
        count++;
    return count;
}

void **host_tool_state(struct host_job *job, const struct host_tool *tool)
{
    size_t index = 0;
    while (host_tools[index + 1] && host_tools[index] != tool)
        index++;
    return &job->tool_states[index];
}

bool host_hooks_planned(struct host_request *request, char error[SIM_ERROR_BYTES])
{
    for (size_t i = 0; host_tools[i]; i++)
        if (host_tools[i]->planned && !host_tools[i]->planned(request, error))
            return false;
    return true;
}

bool host_hooks_start(struct host_job *job, char error[SIM_ERROR_BYTES])
{
    for (size_t i = 0; host_tools[i]; i++)
        if (host_tools[i]->start && !host_tools[i]->start(job, error))
            return false;
    return true;
}

void host_hooks_tick(struct host_job *job)
{
    for (size_t i = 0; host_tools[i]; i++)
        if (host_tools[i]->tick)
            host_tools[i]->tick(job);
}

void host_hooks_notified(struct host_job *job, struct host_core *core)
{
    for (size_t i = 0; host_tools[i]; i++)
        if (host_tools[i]->notified)
            host_tools[i]->notified(job, core);
}

bool host_hooks_report(struct host_job *job, struct host_core *core)
{
    for (size_t i = 0; host_tools[i]; i++)
        if (host_tools[i]->report && host_tools[i]->report(job, core))
            return true;
    return false;
}

void host_hooks_found(struct host_job *job, enum sim_finding finding, const char *text)
{
    for (const struct host_tool *const *tool = host_tools; *tool; tool++)
        if ((*tool)->found)
            (*tool)->found(job, finding, text);
}

void host_hooks_printed(struct host_job *job, struct host_core *core, const char *bytes,
                        size_t size)
{
    for (const struct host_tool *const *tool = host_tools; *tool; tool++)
        if ((*tool)->printed)
            (*tool)->printed(job, core, bytes, size);
}

void host_hooks_cut_short(struct host_job *job)
{
    for (size_t i = 0; host_tools[i]; i++)
        if (host_tools[i]->cut_short)
            host_tools[i]->cut_short(job);
}

void host_hooks_exited(struct host_job *job, struct host_core *core)
{
    for (size_t i = 0; host_tools[i]; i++)
        if (host_tools[i]->exited)
            host_tools[i]->exited(job, core);
}

void host_hooks_ending(struct host_job *job)
{
    for (size_t i = 0; host_tools[i]; i++)
        if (host_tools[i]->ending)
            host_tools[i]->ending(job);
}

void host_hooks_ended(struct host_job *job)
{
    for (size_t i = 0; host_tools[i]; i++)
        if (host_tools[i]->ended)
            host_tools[i]->ended(job);
}
