/*
 * How a tool takes part in a job. A tool defines a struct host_tool, and has a line in
 * host/tools/table.c. Any member may be null. Hooks run for every job, so each looks at the request
 * to see whether it is wanted. They write their messages to job->report.
 */
#ifndef HOST_DAEMON_HOOKS_H
#define HOST_DAEMON_HOOKS_H

#include <stdbool.h>

#include "sim/segment/segment.h"

struct host_core;
struct host_job;
struct host_option;
struct host_request;

struct host_tool {
    /* The tool's options of oshrun. The last entry has no name. */
    const struct host_option *options;

    /* With the workgroup known, before the segment is made: may size the plan's areas. */
    bool (*planned)(struct host_request *request, char error[SIM_ERROR_BYTES]);
    /* The cores are prepared, and no process has started. False fails the job. */
    bool (*start)(struct host_job *job, char error[SIM_ERROR_BYTES]);

    /* Every HOST_TICK_MS while the job runs, once all its cores have been started. */
    void (*tick)(struct host_job *job);

    /* A core has called sim_self_notify. Such a notice can be lost, so look at each tick too. */
    void (*notified)(struct host_job *job, struct host_core *core);

    /* A core has set SIM_ABORT_REPORT. Returns true if it has written that core's report. */
    bool (*report)(struct host_job *job, struct host_core *core);

    /* The daemon itself has a fatal finding, for a tool to write. */
    void (*found)(struct host_job *job, enum sim_finding finding, const char *text);

    /* A core has written this to its standard output. */
    void (*printed)(struct host_job *job, struct host_core *core, const char *bytes, size_t size);

    /* The report says that --timeout has run out, or Ctrl-C has come. The cores are still alive. */
    void (*cut_short)(struct host_job *job);

    /* A core's process has ended, and the job has handled its status. */
    void (*exited)(struct host_job *job, struct host_core *core);
    /* job->status is settled, and the cores that remain are about to be ended. */
    void (*ending)(struct host_job *job);
    /* No process is left; the segment is. Runs even if `start` failed or was never reached. */
    void (*ended)(struct host_job *job);
};

/* Ends with null. The program that links the daemon defines it: see host/tools/table.c. */
extern const struct host_tool *const host_tools[];

/* Where a tool may keep something for the job; null at first. */
void **host_tool_state(struct host_job *job, const struct host_tool *tool);

size_t host_tool_count(void);

/* Each of these runs the hook of that name in every tool, until one fails or has reported. */
bool host_hooks_planned(struct host_request *request, char error[SIM_ERROR_BYTES]);
bool host_hooks_start(struct host_job *job, char error[SIM_ERROR_BYTES]);
bool host_hooks_report(struct host_job *job, struct host_core *core);

/* Runs one of the hooks that return nothing, in every tool that has it. */
#define HOST_RUN_HOOK(hook, ...)                                                                   \
    do {                                                                                           \
        for (const struct host_tool *const *tool = host_tools; *tool; tool++)                      \
            if ((*tool)->hook)                                                                     \
                (*tool)->hook(__VA_ARGS__);                                                        \
    } while (0)

#endif
