#include "host/daemon/run.h"

#include <unistd.h>

#include "host/daemon/job.h"
#include "host/daemon/server.h"
#include "host/daemon/signals.h"
#include "host/daemon/spawn.h"
#include "host/daemon/stack.h"
#include "host/util/util.h"

struct run {
    uv_loop_t loop;
    struct host_mesh mesh;
    struct host_server server;
    struct host_job job;
    struct host_signals signals;
};

static void on_done(struct host_job *job)
{
    struct run *run = job->owner;
    host_signals_close(&run->signals);
    host_server_close(&run->server);
    host_mesh_close(&run->mesh);
}

static bool open_mesh(struct run *run, struct host_request *request, char error[SIM_ERROR_BYTES])
{
    if (!host_request_plan(request, error) ||
        !host_reserve_descriptors((size_t)request->workgroup.pes * HOST_STREAMS, error))
        return false;
    const int failure = uv_loop_init(&run->loop);
    if (failure)
        return sim_error(error, "cannot start the daemon: %s", uv_strerror(failure));
    if (host_mesh_open(&run->mesh, &run->loop, &request->plan, error))
        return true;
    uv_loop_close(&run->loop);
    return false;
}

static int run_job(void *argument)
{
    struct host_request *request = argument;
    static const int fds[] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
    struct run run;
    char error[SIM_ERROR_BYTES];
    if (!open_mesh(&run, request, error)) {
        host_complain("%s", error);
        return SIM_EXIT_FAILURE;
    }
    host_signals_open(&run.signals, &run.loop, &run.job);
    /* A job can do without its socket, and `epimesh ps` says why a folder for them is unfit. */
    char name[SIM_NAME_BYTES];
    snprintf(name, sizeof name, "%d", (int)getpid());
    host_server_open(&run.server, &run.mesh, name, error);
    host_job_open(&run.job, &run.mesh, request, fds, on_done, &run);
    host_job_start(&run.job);
    uv_run(&run.loop, UV_RUN_DEFAULT);
    uv_loop_close(&run.loop);
    return run.job.status;
}

int host_run(struct host_request *request)
{
    return host_run_with_stack(run_job, request);
}
