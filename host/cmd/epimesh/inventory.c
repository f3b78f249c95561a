#include "host/cmd/epimesh/inventory.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/control/address.h"
#include "host/control/client.h"
#include "sim/segment/grid.h"

enum {
    REPLY_TIMEOUT_MS = 5000,
    WORDS_PER_JOB = 6,
};

static bool ask(const struct host_seen_mesh *mesh, const char *command, struct host_message *reply,
                char error[SIM_ERROR_BYTES])
{
    struct host_draft request = host_draft_new(command);
    return host_client_call(mesh->socket, &request, reply, error);
}

static uint32_t number_in(const char *word)
{
    return (uint32_t)strtoul(word, NULL, 10);
}

static bool read_cores(struct host_seen_mesh *mesh, char error[SIM_ERROR_BYTES])
{
    struct host_message reply;
    if (!ask(mesh, "mesh", &reply, error))
        return false;
    const bool mapped = reply.fd_count == 1
                            ? sim_segment_open(&mesh->segment, reply.fds[0], error)
                            : sim_error(error, "the daemon did not pass its shared memory");
    if (mapped)
        reply.fds[0] = -1;
    mesh->slots = (uint32_t)reply.count - 1;
    mesh->pids = host_allocate(mesh->slots, sizeof *mesh->pids);
    for (uint32_t slot = 0; slot < mesh->slots; slot++)
        mesh->pids[slot] = (pid_t)number_in(reply.words[slot + 1]);
    host_message_free(&reply);
    return mapped;
}

static bool read_jobs(struct host_seen_mesh *mesh, char error[SIM_ERROR_BYTES])
{
    struct host_message reply;
    if (!ask(mesh, "jobs", &reply, error))
        return false;
    mesh->job_count = (reply.count - 1) / WORDS_PER_JOB;
    mesh->jobs = host_allocate(mesh->job_count, sizeof *mesh->jobs);
    for (size_t i = 0; i < mesh->job_count; i++) {
        char *const *words = reply.words + 1 + i * WORDS_PER_JOB;
        mesh->jobs[i] = (struct host_seen_job){
            .mesh = mesh,
            .number = number_in(words[0]),
            .group = {number_in(words[1]), number_in(words[2]), number_in(words[3]),
                      number_in(words[4])},
            .command = host_format("%s", words[WORDS_PER_JOB - 1]),
        };
    }
    host_message_free(&reply);
    return true;
}

static void free_mesh(struct host_seen_mesh *mesh)
{
    for (size_t i = 0; i < mesh->job_count; i++)
        free(mesh->jobs[i].command);
    if (mesh->segment.header)
        sim_segment_close(&mesh->segment);
    host_close(&mesh->socket);
    free(mesh->jobs);
    free(mesh->pids);
    free(mesh->name);
    free(mesh);
}

static bool is_listening(const char *name)
{
    char error[SIM_ERROR_BYTES];
    int fd = host_client_connect(name, REPLY_TIMEOUT_MS, error);
    const bool listening = fd >= 0 || (errno != ENOENT && errno != ECONNREFUSED && errno != EINVAL);
    host_close(&fd);
    return listening;
}

static void visit(const char *name, void *context)
{
    struct host_inventory *inventory = context;
    char error[SIM_ERROR_BYTES];
    struct host_seen_mesh *mesh = host_allocate(1, sizeof *mesh);
    mesh->name = host_format("%s", name);
    mesh->socket = host_client_connect(name, REPLY_TIMEOUT_MS, error);
    if (mesh->socket >= 0 && read_cores(mesh, error) && read_jobs(mesh, error)) {
        struct host_seen_mesh **last = &inventory->meshes;
        while (*last)
            last = &(*last)->next;
        *last = mesh;
        return;
    }
    free_mesh(mesh);
    if (is_listening(name)) {
        host_complain("%s: %s", name, error);
        inventory->silent++;
    }
}

bool host_inventory_take(struct host_inventory *inventory, char error[SIM_ERROR_BYTES])
{
    host_address_sweep();
    return host_address_list(visit, inventory, error);
}

void host_inventory_free(struct host_inventory *inventory)
{
    while (inventory->meshes) {
        struct host_seen_mesh *mesh = inventory->meshes;
        inventory->meshes = mesh->next;
        free_mesh(mesh);
    }
    inventory->silent = 0;
}

uint32_t host_seen_slot(const struct host_seen_job *job, uint32_t pe)
{
    return sim_slot_of_pe(job->mesh->segment.header, &job->group, pe);
}

pid_t host_seen_pid(const struct host_seen_job *job, uint32_t pe)
{
    const uint32_t slot = host_seen_slot(job, pe);
    return slot < job->mesh->slots ? job->mesh->pids[slot] : 0;
}

/* The daemon has vouched for the pids. Where nothing has attached, it gives a wrapper's. */
static pid_t process_at(const void *owner, uint32_t slot)
{
    const struct host_seen_mesh *mesh = owner;
    const struct sim_core *core = &mesh->segment.cores[slot];
    const pid_t pid = slot < mesh->slots ? mesh->pids[slot] : 0;
    if (pid == 0 && core->state == SIM_CORE_EXITED)
        return REPORT_EXITED;
    return core->pid != 0 ? pid : 0;
}

struct report_job host_seen_view(const struct host_seen_mesh *mesh, struct sim_workgroup group)
{
    return (struct report_job){&mesh->segment, group, process_at, mesh, 0};
}

static bool has_name(const struct host_seen_job *job, const char *name)
{
    uint64_t number = 0;
    if (host_parse_number(name, 1, INT32_MAX, &number)) {
        for (uint32_t pe = 0; pe < job->group.pes; pe++)
            if (host_seen_pid(job, pe) == (pid_t)number)
                return true;
        return job->number == number;
    }
    char *program = host_format("%.*s", (int)strcspn(job->command, " "), job->command);
    const bool matches = strcmp(name, job->mesh->name) == 0 || strcmp(name, program) == 0 ||
                         strcmp(name, basename(program)) == 0;
    free(program);
    return matches;
}

static size_t match(const struct host_inventory *inventory, const char *name,
                    const struct host_seen_job **found, char numbers[SIM_ERROR_BYTES])
{
    size_t count = 0;
    for (const struct host_seen_mesh *mesh = inventory->meshes; mesh; mesh = mesh->next)
        for (const struct host_seen_job *job = mesh->jobs; job < mesh->jobs + mesh->job_count;
             job++) {
            if (name && !has_name(job, name))
                continue;
            const size_t length = strlen(numbers);
            snprintf(numbers + length, SIM_ERROR_BYTES - length, " %u", job->number);
            *found = job;
            count++;
        }
    return count;
}

const struct host_seen_job *host_inventory_find(struct host_inventory *inventory, const char *name,
                                                char error[SIM_ERROR_BYTES])
{
    const struct host_seen_job *found = NULL;
    char numbers[SIM_ERROR_BYTES] = "";
    /* Asking one daemon is quicker, and does not wait for a suspended one. */
    if (name) {
        visit(name, inventory);
        if (match(inventory, name, &found, numbers) == 1)
            return found;
        if (inventory->silent && is_listening(name)) {
            sim_error(error, "cannot look into %s", name);
            return NULL;
        }
        host_inventory_free(inventory);
        numbers[0] = '\0';
    }
    if (!host_inventory_take(inventory, error))
        return NULL;
    const size_t count = match(inventory, name, &found, numbers);
    if (count == 1 && (name || !inventory->silent))
        return found;
    if (count > 0)
        sim_error(error, "more than one job is running; name one:%s", numbers);
    else if (name)
        sim_error(error, "you have no job %s (see epimesh ps)", name);
    else
        sim_error(error, "no job is running");
    return NULL;
}
