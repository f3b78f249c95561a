#include "host/daemon/job.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "host/daemon/hooks.h"
#include "sim/segment/grid.h"

enum {
    REPEATED_SIGNAL_MS = 200, /* timeout(1) signals both its child and the group */
    IDLE_READER_TICKS = 2000 / HOST_TICK_MS,
    EXIT_HANDLERS_MS = 10000, /* for the caller of shmem_global_exit to leave by itself */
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
    host_console_print(&job->console, job->report_text + job->report_shown);
    job->report_shown = job->report_size;
}

void host_job_handle_output(struct host_job *job)
{
    static const char *const names[HOST_STREAMS] = {"output", "error"};
    for (int stream = 0; stream < HOST_STREAMS && job->phase < HOST_JOB_DRAINING; stream++) {
        const int error = host_sink_error(job->console.sinks[stream]);
        if (error == 0 || error == EPIPE || job->output_failed)
            continue;
        job->output_failed = true;
        fprintf(job->report, "epimesh: cannot write to standard %s: %s\n", names[stream],
                strerror(error));
        if (job->status == 0)
            job->status = SIM_EXIT_FAILURE;
        host_job_end(job, SIM_EXIT_FAILURE);
    }
}

void host_job_review(struct host_job *job)
{
    if (job->phase == HOST_JOB_ENDING && job->unreleased == 0 && job->holds == 0 &&
        host_sink_is_drained(job->console.sinks[HOST_STDOUT])) {
        host_job_handle_output(job);
        job->phase = HOST_JOB_DRAINING;
        host_job_show_report(job); /* first, as a tool may take long to write its files */
        HOST_RUN_HOOK(ended, job);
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

/*
 * In a hurry, an ending job gives up on a reader that takes none of its output. It counts ticks,
 * so that time for which the daemon itself was busy or stopped is not held against the reader.
 */
static void on_ending_tick(uv_timer_t *timer)
{
    struct host_job *job = timer->data;
    const uint64_t progress = host_console_progress(&job->console);
    if (progress != job->progress || host_console_is_drained(&job->console)) {
        job->progress = progress;
        job->idle_ticks = 0;
    } else if (++job->idle_ticks >= IDLE_READER_TICKS && job->impatient) {
        host_console_abandon(&job->console);
        job->idle_ticks = 0;
        if (job->status == 0)
            job->status = 128 + SIGPIPE;
    }
    host_job_review(job);
}

void host_job_release(struct host_job *job, const struct host_core *spared)
{
    for (uint32_t pe = 0; pe < job->workgroup.pes; pe++) {
        struct host_core *core = host_job_core(job, pe);
        if (core->owner && core->job == job) {
            core->forced = job->impatient;
            host_core_release(core, core == spared && !job->impatient ? EXIT_HANDLERS_MS : 0);
        }
    }
}

void host_job_end(struct host_job *job, int status)
{
    if (job->phase >= HOST_JOB_ENDING)
        return;
    if (job->status == 0)
        job->status = status;
    job->phase = HOST_JOB_ENDING;
    uv_idle_stop(&job->starter);
    host_fork_server_close(&job->fork_server);
    HOST_RUN_HOOK(ending, job);
    if (job->ending)
        job->ending(job);
    host_job_release(job, job->spared);
    uv_timer_start(&job->ticker, on_ending_tick, 0, HOST_TICK_MS);
}

void host_job_hurry(struct host_job *job)
{
    job->impatient = true;
    if (job->phase == HOST_JOB_ENDING)
        host_job_release(job, NULL);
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

/* A job of scripts, or of a host program, has nothing to show. */
void host_job_describe_interruption(struct host_job *job)
{
    for (uint32_t pe = 0; pe < job->workgroup.pes && job->phase == HOST_JOB_RUNNING; pe++) {
        const struct host_core *core = host_job_core(job, pe);
        if (core->job == job && host_core_is_alive(core) && host_core_pid(core)) {
            fputs("epimesh: interrupted\n", job->report);
            HOST_RUN_HOOK(cut_short, job);
            return;
        }
    }
}

void host_job_signal(const struct host_job *job, int number)
{
    for (uint32_t pe = 0; pe < job->workgroup.pes; pe++) {
        struct host_core *core = host_job_core(job, pe);
        if (core->job != job || !host_core_is_alive(core))
            continue;
        if (number == SIGSTOP || number == SIGCONT)
            host_core_signal(core, number);
        else /* to the program itself where there is one: a wrapper would die of it */
            kill(host_core_pid(core) ?: core->child.pid, number);
    }
}

void host_job_interrupt(struct host_job *job, int number)
{
    if (number == SIGINT) {
        host_job_describe_interruption(job);
        uv_update_time(job->mesh->loop);
    }
    const uint64_t now = uv_now(job->mesh->loop);
    host_job_hurry(job);
    if (job->phase == HOST_JOB_RUNNING) {
        job->phase = HOST_JOB_INTERRUPTED;
        job->interruption = number;
        job->interrupted_at = now;
        for (uint32_t pe = 0; pe < job->started; pe++)
            if (host_core_is_alive(host_job_core(job, pe)))
                host_core_interrupt(host_job_core(job, pe), number);
        if (job->started < job->workgroup.pes || job->alive == 0)
            host_job_end(job, 128 + number);
    } else if (now >= job->interrupted_at + REPEATED_SIGNAL_MS) {
        host_job_end(job, 128 + job->interruption);
    }
}
