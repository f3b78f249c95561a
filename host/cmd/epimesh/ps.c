/* epimesh ps: each mesh as a grid, with every core's state and pid. */
#include <stdio.h>
#include <string.h>

#include "host/cmd/epimesh/commands.h"
#include "host/tools/report/threads.h"
#include "host/util/process.h"
#include "host/util/util.h"

static const char *state_of(const struct host_seen_mesh *mesh, uint32_t slot)
{
    const struct sim_core *core = &mesh->segment.cores[slot];
    const pid_t pid = mesh->pids[slot];
    if (pid == 0)
        return core->state == SIM_CORE_EXITED ? "exited" : "empty";
    if (host_process_is_debugged(pid))
        return "debugged";
    if (host_process_is_stopped(pid))
        return "stopped";
    if (core->state == SIM_CORE_LOADED)
        return "loaded";
    const struct report_job alone = host_seen_view(mesh, (struct sim_workgroup){slot, 1, 1, 1});
    const size_t waits = report_waits_of(&alone, 0).count;
    const struct sim_proc_status status = sim_proc_status(pid);
    return waits && report_count_threads(&alone, 0, &status) <= waits ? "waiting" : "running";
}

static void print_cell(const struct host_seen_mesh *mesh, uint32_t slot, bool last)
{
    const struct sim_workgroup group = mesh->segment.assignments[slot].workgroup;
    const char *state = state_of(mesh, slot);
    char cell[SIM_NAME_BYTES] = "-";
    if (strcmp(state, "empty") != 0 && group.cols > 0) {
        const uint32_t pe = sim_pe_of_slot(mesh->segment.header, &group, slot);
        const int length = snprintf(cell, sizeof cell, "%u: %s", pe, state);
        if (mesh->pids[slot])
            snprintf(cell + length, sizeof cell - (size_t)length, " %d", (int)mesh->pids[slot]);
    }
    printf("  %-*s", last ? 0 : (int)sizeof "0000: waiting 000000", cell);
}

static void print_job(const struct host_seen_job *job)
{
    const struct sim_header *header = job->mesh->segment.header;
    printf("job %u: %u %s on %ux%u", job->number, job->group.pes,
           job->group.pes == 1 ? "PE" : "PEs", job->group.rows, job->group.cols);
    if (job->group.first_slot)
        printf(" from row %u, col %u", sim_slot_row(header, job->group.first_slot),
               sim_slot_col(header, job->group.first_slot));
    printf(": %s\n", job->command);
}

static void print_mesh(const struct host_seen_mesh *mesh)
{
    const struct sim_header *header = mesh->segment.header;
    uint64_t number = 0;
    if (!host_parse_number(mesh->name, 1, INT32_MAX, &number))
        printf("board %s: %ux%u\n", mesh->name, header->rows, header->cols);
    for (size_t i = 0; i < mesh->job_count; i++)
        print_job(&mesh->jobs[i]);
    for (uint32_t row = 0; row < header->rows; row++) {
        printf("  row %-*u", header->rows > 10 ? 2 : 1, row);
        for (uint32_t col = 0; col < header->cols; col++)
            print_cell(mesh, sim_slot_at(header, row, col), col + 1 == header->cols);
        putchar('\n');
    }
}

static void print_list(const struct host_seen_job *job)
{
    puts("JOB PE ROW COL PID STATE");
    for (uint32_t pe = 0; pe < job->group.pes; pe++)
        printf("%u %u %u %u %d %s\n", job->number, pe, pe / job->group.cols, pe % job->group.cols,
               (int)host_seen_pid(job, pe), state_of(job->mesh, host_seen_slot(job, pe)));
}

bool host_ps(struct host_inventory *inventory, char **words, char error[SIM_ERROR_BYTES])
{
    const bool as_list = words[0] && strcmp(words[0], "--list") == 0;
    const char *name = words[as_list];
    if (name && (name[0] == '-' || words[as_list + 1]))
        return sim_error(error, "ps takes only --list and a job");
    if (name || as_list) {
        const struct host_seen_job *job = host_inventory_find(inventory, name, error);
        if (job && as_list)
            print_list(job);
        else if (job)
            print_mesh(job->mesh);
        return job != NULL;
    }
    if (!host_inventory_take(inventory, error))
        return false;
    if (!inventory->meshes && !inventory->silent)
        puts("no job is running");
    for (const struct host_seen_mesh *mesh = inventory->meshes; mesh; mesh = mesh->next) {
        print_mesh(mesh);
        if (mesh->next)
            putchar('\n');
    }
    return true;
}
