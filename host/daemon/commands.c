/* The commands that every daemon answers. A client reads all else from the segment itself. */
#include <signal.h>

#include "host/daemon/job.h"
#include "host/daemon/server.h"

/* Replies with the segment, then each slot's pid: 0 where there is no process. */
static void describe_mesh(struct host_connection *connection, struct host_message *request)
{
    (void)request;
    const struct host_mesh *mesh = connection->server->mesh;
    struct host_draft reply = host_draft_new(HOST_REPLY_OK);
    sim_segment_restore_header(&mesh->segment);
    host_draft_add_fd(&reply, mesh->segment.fd);
    for (uint32_t slot = 0; slot < mesh->slots; slot++) {
        const pid_t attached = host_core_pid(&mesh->cores[slot]);
        host_draft_add_number(&reply, (uint64_t)(attached ?: mesh->cores[slot].child.pid));
    }
    host_reply(connection, &reply);
}

/* Replies, for each job, with its number, first slot, rows, columns, PEs and command. */
static void list_jobs(struct host_connection *connection, struct host_message *request)
{
    (void)request;
    struct host_draft reply = host_draft_new(HOST_REPLY_OK);
    HOST_FOR_EACH (job, &connection->server->mesh->jobs) {
        const struct sim_workgroup *group = &job->workgroup;
        const uint32_t numbers[] = {job->number, group->first_slot, group->rows, group->cols,
                                    group->pes};
        for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
            host_draft_add_number(&reply, numbers[i]);
        char command[SIM_ERROR_BYTES] = "";
        size_t length = 0;
        for (char **word = job->request->argv; *word && length < sizeof command; word++)
            length += (size_t)snprintf(command + length, sizeof command - length, "%s%s",
                                       length ? " " : "", *word);
        host_draft_add(&reply, command);
    }
    host_reply(connection, &reply);
}

static void stop_job(struct host_connection *connection, struct host_message *request)
{
    uint64_t number = 0;
    struct host_job *job = LIST_FIRST(&connection->server->mesh->jobs);
    const bool valid = host_parse_number(request->words[1], 1, UINT32_MAX, &number);
    while (job && job->number != number)
        job = LIST_NEXT(job, link);
    if (!valid || !job) {
        host_refuse(connection, "no such job");
        return;
    }
    host_job_fail(job, 128 + SIGTERM, "the job was ended by epimesh stop");
    host_job_hurry(job);
    host_reply(connection, NULL);
}

const struct host_command host_common_commands[] = {
    {"mesh", 0, 0, describe_mesh},
    {"jobs", 0, 0, list_jobs},
    {"stop", 1, 1, stop_job},
    {0},
};
