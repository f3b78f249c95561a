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

bool host_hooks_report(struct host_job *job, struct host_core *core)
{
    for (size_t i = 0; host_tools[i]; i++)
        if (host_tools[i]->report && host_tools[i]->report(job, core))
            return true;
    return false;
}
