#include "host/daemon/job.h"

#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include "host/daemon/hooks.h"
#include "host/util/process.h"
#include "host/util/util.h"
#include "sim/segment/grid.h"
#include "sim/segment/launch.h"

enum {
    START_BATCH = 16,          /* cores started between looks at everything else */
    EXIT_HANDLERS_MS = 10000,  /* for the caller of shmem_global_exit to leave by itself */
    SIGNAL_HANDLERS_MS = 3000, /* for the cores to act on a signal */
    REPEATED_SIGNAL_MS = 200,  /* timeout(1) signals both its child and the group */
    IDLE_READER_MS = 2000,
};

struct host_core *host_job_core(const struct host_job *job, uint32_t pe)
{
    return &job->mesh->cores[sim_slot_of_pe(job->mesh->segment.header, &job->workgroup, pe)];
}

static void on_handle_closed(uv_handle_t *handle)
{
    struct host_job *job = handle->data;
    if (--job->open_handles == 0)
        job->done(job);
}

void host_job_show_report(struct host_job *job)
{
    fflush(job->report);
    host_console_say(&job->console, job->report_text + job->report_shown);
    job->report_shown = job->report_size;
}

void host_job_review(struct host_job *job)
{
    if (job->phase == HOST_JOB_ENDING && job->unreleased == 0 && job->holds == 0 &&
        host_sink_is_drained(job->console.sinks[HOST_STDOUT])) {
        host_job_handle_output(job);
        job->phase = HOST_JOB_DRAINING;
        host_hooks_ended(job);
        host_job_show_report(job);
        fclose(job->report);
        job->report = NULL;
        free(job->report_text);
        free(job->tool_states);
    }
    if (job->phase == HOST_JOB_DRAINING && host_console_is_drained(&job->console)) {
        job->phase = HOST_JOB_DONE;
        LIST_REMOVE(job, link);
        host_console_close(&job->console);
        job->open_handles = 2;
        uv_close((uv_handle_t *)&job->starter, on_handle_closed);
        uv_close((uv_handle_t *)&job->ticker, on_handle_closed);
    }
}

static void on_tick(uv_timer_t *timer);

void host_job_end(struct host_job *job, int status)
{
    if (job->phase >= HOST_JOB_ENDING)
        return;
    if (job->status == 0)
        job->status = status;
    job->phase = HOST_JOB_ENDING;
    job->progress_at = uv_now(job->mesh->loop);
    uv_idle_stop(&job->starter);
    host_hooks_ending(job);
    if (job->ending)
        job->ending(job);
    for (uint32_t pe = 0; pe < job->started; pe++) {
        struct host_core *core = host_job_core(job, pe);
        host_core_release(core, core == job->spared ? EXIT_HANDLERS_MS : 0);
    }
    if (job->impatient)
        host_job_hurry(job);
    uv_timer_start(&job->ticker, on_tick, 0, HOST_TICK_MS);
}

void host_job_hurry(struct host_job *job)
{
    job->impatient = true;
    for (uint32_t pe = 0; pe < job->started && job->phase == HOST_JOB_ENDING; pe++) {
        struct host_core *core = host_job_core(job, pe);
        if (core->owner == job) {
            core->forced = true;
            host_core_release(core, 0);
        }
    }
}

void host_job_fail(struct host_job *job, int status, const char *format, ...)
{
    if (job->phase >= HOST_JOB_ENDING)
        return;
    va_list arguments;
    va_start(arguments, format);
    fputs("epimesh: ", job->report);
    vfprintf(job->report, format, arguments);
    fputc('\n', job->report);
    va_end(arguments);
    host_job_end(job, status);
}

void host_job_interrupt(struct host_job *job, int number)
{
    const uint64_t now = uv_now(job->mesh->loop);
    host_job_hurry(job);
    if (job->phase == HOST_JOB_RUNNING) {
        job->phase = HOST_JOB_INTERRUPTED;
        job->interruption = number;
        job->interrupted_at = now;
        for (uint32_t pe = 0; pe < job->started; pe++)
            if (host_core_is_alive(host_job_core(job, pe)))
                host_core_signal(host_job_core(job, pe), number);
        if (job->started < job->workgroup.pes || job->alive == 0)
            host_job_end(job, 128 + number);
    } else if (now >= job->interrupted_at + REPEATED_SIGNAL_MS) {
        host_job_end(job, 128 + job->interruption);
    }
}

bool host_job_is_visited(const struct host_job *job)
{
    for (uint32_t pe = 0; pe < job->started && !job->visitors; pe++) {
        const pid_t pid = host_core_pid(host_job_core(job, pe));
        if (pid && host_process_is_debugged(pid))
            return true;
    }
    return job->visitors > 0;
}

static void watch_reader(struct host_job *job, uint64_t now)
{
    const uint64_t progress = host_console_progress(&job->console);
    if (progress != job->progress || host_console_is_drained(&job->console)) {
        job->progress = progress;
        job->progress_at = now;
    } else if (job->impatient && now >= job->progress_at + IDLE_READER_MS) {
        host_console_abandon(&job->console);
        job->progress_at = now;
        if (job->status == 0)
            job->status = 128 + SIGPIPE;
    }
}

static void on_tick(uv_timer_t *timer)
{
    struct host_job *job = timer->data;
    const uint64_t now = uv_now(timer->loop);
    host_job_handle_abort(job);
    if (job->phase == HOST_JOB_RUNNING && job->started == job->workgroup.pes)
        host_hooks_tick(job);
    if (job->phase == HOST_JOB_INTERRUPTED && now >= job->interrupted_at + SIGNAL_HANDLERS_MS)
        host_job_end(job, 128 + job->interruption);
    if (job->phase >= HOST_JOB_ENDING)
        watch_reader(job, now);
    host_job_review(job);
}

static void on_console_changed(void *owner)
{
    host_job_handle_output(owner);
    host_job_review(owner);
}

static void on_core_notified(struct host_core *core)
{
    host_job_handle_abort(core->owner);
}

static void on_core_exited(struct host_core *core)
{
    struct host_job *job = core->owner;
    job->alive--;
    host_job_handle_abort(job);
    host_job_handle_exit(job, core);
    host_hooks_exited(job, core);
    if (job->alive == 0 && job->started == job->workgroup.pes)
        host_job_end(job, 0);
}

static void on_core_released(struct host_core *core)
{
    struct host_job *job = core->owner;
    job->unreleased--;
    host_job_review(job);
}

static void start_core(struct host_job *job, uint32_t pe)
{
    static const struct host_core_events events = {on_core_notified, on_core_exited,
                                                   on_core_released};
    const struct host_request *request = job->request;
    const struct host_launch launch = {
        .path = request->path,
        .argv = request->argv,
        .environment = request->environment ? request->environment : environ,
        .directory = request->directory,
        .pe = pe,
        .console = &job->console,
        .reads_input = pe == request->input_pe,
        .tags_output = request->tags_output,
        .keeps_order = request->options & SIM_OPTION_SEED,
        .alone = job->workgroup.pes == 1,
        .events = &events,
        .owner = job,
    };
    char error[SIM_ERROR_BYTES];
    const int status = host_core_start(host_job_core(job, pe), &launch, error);
    job->unreleased++;
    if (status == 0)
        job->alive++;
    else
        host_job_fail(job, status, "%s", error);
}

static void start_some_cores(uv_idle_t *starter)
{
    struct host_job *job = starter->data;
    for (int count = 0; count < START_BATCH; count++) {
        if (job->phase != HOST_JOB_RUNNING || job->started == job->workgroup.pes) {
            uv_idle_stop(starter);
            return;
        }
        start_core(job, job->started++);
    }
}

void host_job_open(struct host_job *job, struct host_mesh *mesh, const struct host_request *request,
                   const int fds[3], void (*done)(struct host_job *job), void *owner)
{
    *job = (struct host_job){.mesh = mesh,
                             .request = request,
                             .number = (uint32_t)getpid(),
                             .workgroup = request->workgroup,
                             .done = done,
                             .owner = owner};
    LIST_INSERT_HEAD(&mesh->jobs, job, link);
    job->report = host_check_memory(open_memstream(&job->report_text, &job->report_size));
    job->tool_states = host_allocate(host_tool_count(), sizeof *job->tool_states);
    host_console_open(&job->console, mesh->loop, fds, on_console_changed, job);
    uv_idle_init(mesh->loop, &job->starter);
    uv_timer_init(mesh->loop, &job->ticker);
    job->starter.data = job->ticker.data = job;
    uv_timer_start(&job->ticker, on_tick, HOST_TICK_MS, HOST_TICK_MS);
}

void host_job_start(struct host_job *job, struct host_mesh *mesh,
                    const struct host_request *request, const int fds[3],
                    void (*done)(struct host_job *job), void *owner)
{
    host_job_open(job, mesh, request, fds, done, owner);
    uv_idle_start(&job->starter, start_some_cores);
    for (uint32_t pe = 0; pe < job->workgroup.pes; pe++) {
        sim_core_prepare(&mesh->segment, &job->workgroup, pe, request->options);
        host_job_core(job, pe)->pe = pe;
        sim_core_open_gate(host_job_core(job, pe)->shared);
    }
    char error[SIM_ERROR_BYTES];
    if (!host_hooks_start(job, error))
        host_job_fail(job, SIM_EXIT_FAILURE, "%s", error);
}
