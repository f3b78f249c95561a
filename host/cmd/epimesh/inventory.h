/* The user's running meshes and jobs, as their daemons describe them. */
#ifndef HOST_CMD_EPIMESH_INVENTORY_H
#define HOST_CMD_EPIMESH_INVENTORY_H

#include <sys/types.h>

#include "host/tools/report/report.h"

struct host_seen_job {
    struct host_seen_mesh *mesh;
    uint32_t number;
    struct sim_workgroup group;
    char *command;
};

struct host_seen_mesh {
    char *name;
    int socket;
    struct sim_segment segment;
    pid_t *pids; /* by slot; 0 where there is no process */
    uint32_t slots;
    struct host_seen_job *jobs;
    size_t job_count;
    struct host_seen_mesh *next;
};

struct host_inventory {
    struct host_seen_mesh *meshes;
    size_t silent; /* daemons that did not answer, each of which was named on standard error */
};

bool host_inventory_take(struct host_inventory *inventory, char error[SIM_ERROR_BYTES]);
void host_inventory_free(struct host_inventory *inventory);

/*
 * Finds a job by its number, the pid of one of its PEs, its board's name or its program's. With a
 * null name, the only job. Null if there is not exactly one.
 */
const struct host_seen_job *host_inventory_find(struct host_inventory *inventory, const char *name,
                                                char error[SIM_ERROR_BYTES]);

uint32_t host_seen_slot(const struct host_seen_job *job, uint32_t pe);
pid_t host_seen_pid(const struct host_seen_job *job, uint32_t pe);

/* Some cores of a mesh, for the reports. */
struct report_job host_seen_view(const struct host_seen_mesh *mesh, struct sim_workgroup group);

#endif
