/* Starts a job's cores, and passes on to the job what then happens to them. */
#include <unistd.h>

#include "host/daemon/hooks.h"
#include "host/daemon/job.h"
#include "host/util/util.h"
#include "sim/segment/launch.h"

enum {
    START_BATCH = 64,          /* cores started in one pass of the event loop */
    SIGNAL_HANDLERS_MS = 3000, /* for the cores to act on a signal */
};

static void on_tick(uv_timer_t *timer)
{
    struct host_job *job = timer->data;
    const uint64_t now = uv_now(timer->loop);
    host_job_handle_abort(job);
    host_job_check_cores(job);
    if (job->phase == HOST_JOB_RUNNING && (job->is_hosted || job->started == job->workgroup.pes)) {
        host_job_show_prompts(job);
        HOST_RUN_HOOK(tick, job);
        host_job_check_timeout(job);
    }
    if (job->phase == HOST_JOB_INTERRUPTED && now >= job->interrupted_at + SIGNAL_HANDLERS_MS)
        host_job_end(job, 128 + job->interruption);
}

static void on_console_changed(void *owner)
{
    host_job_handle_output(owner);
    host_job_review(owner);
}

static void on_core_notified(struct host_core *core)
{
    HOST_RUN_HOOK(notified, core->owner, core);
    host_job_handle_abort(core->owner);
}

static void on_core_exited(struct host_core *core)
{
    struct host_job *job = core->owner;
    job->alive--;
    host_job_handle_abort(job);
    host_job_handle_exit(job, core);
    host_job_describe_core_file(job, core);
    HOST_RUN_HOOK(exited, job, core);
    if (job->alive == 0 && job->started == job->workgroup.pes)
        host_job_end(job, 0);
}

static void on_core_released(struct host_core *core)
{
    struct host_job *job = core->owner;
    job->unreleased--;
    host_job_review(job);
}

static int start_core(struct host_job *job, uint32_t pe, struct host_fork_server *server,
                      char error[SIM_ERROR_BYTES])
{
    static const struct host_core_events events = {on_core_notified, on_core_exited,
                                                   on_core_released};
    const struct host_request *request = job->request;
    const struct host_app app = host_request_app(request, pe);
    const struct host_launch launch = {
        .path = app.path,
        .argv = app.argv,
        .environment = app.environment ? app.environment : environ,
        .directory = app.directory ? app.directory : request->directory,
        .pe = pe,
        .job = job,
        .console = &job->console,
        .reads_input = pe == request->input_pe,
        .tags_output = request->tags_output,
        .keeps_order = request->options & SIM_OPTION_SEED,
        .alone = job->workgroup.pes == 1,
        .fork_server = server,
        .events = &events,
        .owner = job,
    };
    return host_core_start(host_job_core(job, pe), &launch, error);
}

static bool has_cores_to_start(const struct host_job *job)
{
    return job->phase == HOST_JOB_RUNNING && job->started < job->workgroup.pes;
}

static void start_some_cores(uv_idle_t *starter)
{
    struct host_job *job = starter->data;
    struct host_fork_server *const server = job->workgroup.pes > 1 ? &job->fork_server : NULL;
    const uint32_t first = job->started;
    char error[SIM_ERROR_BYTES];
    int status = 0;
    while (status == 0 && job->started - first < START_BATCH && has_cores_to_start(job))
        status = start_core(job, job->started++, server, error);
    if (!has_cores_to_start(job))
        host_fork_server_ask_no_more(&job->fork_server);
    host_mesh_adopt_forked(job->mesh, server);
    for (uint32_t pe = first; pe < job->started; pe++) {
        if (status == 0 && !host_core_is_alive(host_job_core(job, pe)))
            status = start_core(job, pe, NULL, error); /* the server has failed */
        job->alive += host_core_is_alive(host_job_core(job, pe));
        job->unreleased++;
    }
    if (status != 0)
        host_job_fail(job, status, "%s", error);
    if (!has_cores_to_start(job)) {
        uv_idle_stop(starter);
        host_fork_server_close(&job->fork_server);
    }
}

void host_job_open(struct host_job *job, struct host_mesh *mesh, const struct host_request *request,
                   const int fds[3], void (*done)(struct host_job *job), void *owner)
{
    *job = (struct host_job){.mesh = mesh,
                             .request = request,
                             .number = (uint32_t)getpid(),
                             .workgroup = request->workgroup,
                             .timed_at = uv_now(mesh->loop),
                             .done = done,
                             .owner = owner};
    if (LIST_EMPTY(&mesh->jobs))
        sim_mesh_reclaim(&mesh->segment);
    LIST_INSERT_HEAD(&mesh->jobs, job, link);
    job->report = host_check_memory(open_memstream(&job->report_text, &job->report_size));
    job->tool_states = host_allocate(host_tool_count(), sizeof *job->tool_states);
    host_console_open(&job->console, mesh->loop, fds, on_console_changed, job);
    uv_idle_init(mesh->loop, &job->starter);
    uv_timer_init(mesh->loop, &job->ticker);
    job->starter.data = job->ticker.data = job;
    uv_timer_start(&job->ticker, on_tick, HOST_TICK_MS, HOST_TICK_MS);
}

void host_job_start(struct host_job *job)
{
    uv_idle_start(&job->starter, start_some_cores);
    for (uint32_t pe = 0; pe < job->workgroup.pes; pe++) {
        sim_core_prepare(&job->mesh->segment, &job->workgroup, pe, job->request->options);
        host_job_core(job, pe)->pe = pe;
        sim_core_open_gate(host_job_core(job, pe)->shared);
    }
    char error[SIM_ERROR_BYTES];
    if (!host_hooks_start(job, error))
        host_job_fail(job, SIM_EXIT_FAILURE, "%s", error);
}
