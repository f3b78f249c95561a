/* epimesh where, gdb and stop. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/cmd/epimesh/commands.h"
#include "host/control/client.h"
#include "host/tools/gdb/command.h"
#include "host/tools/report/report.h"
#include "host/util/process.h"

enum {
    STOP_POLL_MS = 10,
    STOP_REPLY_TIMEOUT_MS = 60000,
};

bool host_where(struct host_inventory *inventory, char **words, char error[SIM_ERROR_BYTES])
{
    const struct host_seen_job *job = host_inventory_find(inventory, words[0], error);
    if (!job)
        return false;
    printf("job %u: %s\n", job->number, job->command);
    const struct report_job view = host_seen_view(job->mesh, job->group);
    report_waits(stdout, &view, NULL);
    return true;
}

bool host_gdb(struct host_inventory *inventory, char **words, char error[SIM_ERROR_BYTES])
{
    const struct host_seen_job *job =
        host_inventory_find(inventory, words[1] ? *words++ : NULL, error);
    uint32_t pe = 0;
    if (!job || !host_gdb_parse_target(*words, &job->group, &pe, error))
        return false;
    if (pe != HOST_ALL_PES && !host_seen_pid(job, pe))
        return sim_error(error, "PE %u has exited", pe);
    if (pe != HOST_ALL_PES && host_process_is_debugged(host_seen_pid(job, pe)))
        return sim_error(error, "PE %u is already in a debugger", pe);
    char **command = host_gdb_command(
        sim_format("mesh-attach %u %s", job->number, host_gdb_target(pe).text).text, NULL, error);
    if (command && execv(command[0], command) < 0)
        sim_error(error, "cannot execute %s: %s", command[0], strerror(errno));
    host_free_words(command);
    return false;
}

static void untrace(int thread, void *unused)
{
    (void)unused;
    host_process_untraced(thread);
}

/* A thread can have only one tracer, so the stall watch must let go before gdb attaches. */
bool host_untrace(struct host_inventory *inventory, char **words, char error[SIM_ERROR_BYTES])
{
    (void)inventory;
    uint64_t pid;
    if (!host_parse_number(*words, 1, INT32_MAX, &pid))
        return sim_error(error, "'%s' is not a pid", *words);
    sim_proc_list((pid_t)pid, "task", untrace, NULL);
    return true;
}

static bool ask_to_stop(const struct host_seen_job *job, char error[SIM_ERROR_BYTES])
{
    struct host_draft request = host_draft_new("stop");
    host_draft_add_number(&request, job->number);
    return host_client_call(job->mesh->socket, &request, NULL, error);
}

/* Asks until the daemon no longer knows the job, so that its cores are free when we return. */
bool host_stop(struct host_inventory *inventory, char **words, char error[SIM_ERROR_BYTES])
{
    const struct host_seen_job *job = host_inventory_find(inventory, words[0], error);
    if (!job || !ask_to_stop(job, error))
        return false;
    for (int waited = 0; waited < STOP_REPLY_TIMEOUT_MS; waited += STOP_POLL_MS) {
        usleep(STOP_POLL_MS * 1000);
        if (!ask_to_stop(job, error))
            return strcmp(error, HOST_NO_ANSWER) != 0;
    }
    return sim_error(error, "job %u was told to stop, but has not yet ended", job->number);
}
