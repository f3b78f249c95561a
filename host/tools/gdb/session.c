/* oshrun --gdb: holds the chosen cores before main, and runs gdb on them as part of the job. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/control/address.h"
#include "host/daemon/hooks.h"
#include "host/daemon/inheritance.h"
#include "host/daemon/job.h"
#include "host/daemon/options.h"
#include "host/tools/gdb/command.h"
#include "host/util/util.h"

enum {
    WATCH_MS = 50,
    TERMINATE_MS = 2000, /* for gdb to restore the terminal and leave */
};

struct session {
    struct host_job *job;
    uint32_t pe;
    char **command;
    struct host_child gdb;
    bool launched;
    int detach_pipe[2]; /* gdb writes a byte if it has detached from every PE when it quits */
    uv_timer_t timer;
    uint64_t terminated_at;
};

static bool is_chosen(const struct session *session, uint32_t pe)
{
    return session->pe == HOST_ALL_PES || session->pe == pe;
}

static void on_timer_closed(uv_handle_t *handle)
{
    struct session *session = handle->data;
    struct host_job *job = session->job;
    host_close_all(session->detach_pipe, 2);
    host_free_words(session->command);
    free(session);
    job->external_writers--;
    job->holds--;
    host_job_review(job);
}

static void close_session(struct session *session)
{
    session->job->lends_terminal = false;
    uv_close((uv_handle_t *)&session->timer, on_timer_closed);
}

static bool has_detached(const struct session *session)
{
    char byte = 0;
    if (read(session->detach_pipe[0], &byte, 1) == 1)
        return true;
    for (uint32_t pe = 0; pe < session->job->workgroup.pes; pe++)
        if (is_chosen(session, pe) && host_core_is_alive(host_job_core(session->job, pe)))
            return false;
    return true;
}

static bool was_never_attached(const struct session *session)
{
    for (uint32_t pe = 0; pe < session->job->workgroup.pes; pe++)
        if (is_chosen(session, pe) && !host_job_core(session->job, pe)->shared->was_debugged)
            return true;
    return false;
}

static void on_gdb_exited(void *owner, int wait_status)
{
    struct session *session = owner;
    if (WIFSIGNALED(wait_status))
        host_job_fail(session->job, SIM_EXIT_FAILURE, "gdb was killed by signal %d (%s)",
                      WTERMSIG(wait_status), strsignal(WTERMSIG(wait_status)));
    else if (was_never_attached(session))
        host_job_fail(session->job, SIM_EXIT_FAILURE, "gdb has quit without running the program");
    else if (!has_detached(session))
        host_job_end(session->job, 0);
    close_session(session);
}

static void launch(struct session *session)
{
    struct host_job *job = session->job;
    char error[SIM_ERROR_BYTES];
    const pid_t pid = host_gdb_start(session->command, NULL, session->detach_pipe[1], error);
    if (pid < 0) {
        host_job_fail(job, SIM_EXIT_FAILURE, "%s", error);
        return;
    }
    session->launched = job->lends_terminal = true;
    session->gdb = (struct host_child){.pid = pid, .exited = on_gdb_exited, .owner = session};
    host_reaper_watch(&job->mesh->reaper, &session->gdb);
}

/* Only the process that attaches to a core is worth debugging, and it may be behind a wrapper. */
static void launch_when_held(struct session *session)
{
    struct host_job *job = session->job;
    for (uint32_t pe = 0; pe < job->workgroup.pes; pe++)
        if (is_chosen(session, pe) && !host_core_pid(host_job_core(job, pe)))
            return;
    launch(session);
}

static void watch(uv_timer_t *timer)
{
    struct session *session = timer->data;
    struct host_job *job = session->job;
    const uint64_t now = uv_now(timer->loop);
    if (session->launched && job->impatient) {
        if (!session->terminated_at) {
            session->terminated_at = now;
            kill(session->gdb.pid, SIGTERM);
        } else if (now >= session->terminated_at + TERMINATE_MS) {
            kill(session->gdb.pid, SIGKILL);
        }
    } else if (session->launched) {
        /* The job lasts as long as gdb does, and its report should not wait for that. */
        host_job_show_report(job);
    } else if (job->phase == HOST_JOB_RUNNING) {
        launch_when_held(session);
    } else {
        if (job->status == 0 && job->phase == HOST_JOB_ENDING) {
            fprintf(job->report, "epimesh: --gdb: %s ended without loading Epimesh's library\n",
                    job->request->argv[0]);
            job->status = SIM_EXIT_FAILURE;
        }
        close_session(session);
    }
}

static bool planned(struct host_request *request, char error[SIM_ERROR_BYTES])
{
    const char *target = host_option_value(request, "--gdb");
    if (!target)
        return true;
    uint32_t pe = 0;
    char why[SIM_ERROR_BYTES];
    struct sockaddr_un address;
    request->input_pe = HOST_NO_INPUT; /* the input is gdb's */
    return (host_gdb_parse_target(target, &request->workgroup, &pe, why) &&
            host_address_of("gdb", &address, why)) ||
           sim_error(error, "--gdb: %s", why);
}

static bool open_session(struct session *session, char error[SIM_ERROR_BYTES])
{
    const struct host_job *job = session->job;
    if (pipe2(session->detach_pipe, O_CLOEXEC | O_NONBLOCK) < 0)
        return sim_error(error, "cannot open a pipe for gdb: %s", strerror(errno));
    if (!host_gdb_parse_target(host_option_value(job->request, "--gdb"), &job->workgroup,
                               &session->pe, error))
        return false;
    /* Under --seed no PE can get to main by itself. */
    const struct sim_string attach = sim_format(
        "mesh-attach %u %s %d %s", job->number, host_gdb_target(session->pe).text,
        session->detach_pipe[1], job->request->options & SIM_OPTION_SEED ? "together" : "singly");
    session->command = host_gdb_command(attach.text, NULL, error);
    return session->command != NULL;
}

static bool start(struct host_job *job, char error[SIM_ERROR_BYTES])
{
    if (!host_option_value(job->request, "--gdb"))
        return true;
    struct session *session = host_allocate(1, sizeof *session);
    *session = (struct session){.job = job, .detach_pipe = {-1, -1}};
    uv_timer_init(job->mesh->loop, &session->timer);
    session->timer.data = session;
    job->external_writers++;
    job->holds++;
    if (!open_session(session, error)) {
        close_session(session);
        return false;
    }
    for (uint32_t pe = 0; pe < job->workgroup.pes; pe++)
        if (is_chosen(session, pe))
            job->mesh->segment.assignments[host_job_core(job, pe)->slot].options |=
                SIM_OPTION_DEBUG;
    /* The cores inherit this. With differing addresses, conditions stop in the wrong cores. */
    personality(ADDR_NO_RANDOMIZE | (unsigned)personality(UINT32_MAX));
    uv_timer_start(&session->timer, watch, WATCH_MS, WATCH_MS);
    return true;
}

static int (*run_job)(struct host_request *request);

static int run(struct host_request *request)
{
    if (!host_is_host_program(request->path))
        return run_job(request);
    /* The host's board is to have the other options, but not this one. */
    struct host_request others = {.given = host_allocate(request->given_count, sizeof(char *))};
    for (size_t i = 0; i < request->given_count; i++)
        if (strcmp(host_option_find(request->given[i])->name, "--gdb") != 0)
            others.given[others.given_count++] = request->given[i];
    unsetenv(HOST_OPTIONS_VARIABLE);
    host_options_export(&others);
    free(others.given);
    return host_gdb_run_host_program(request, host_option_value(request, "--gdb"));
}

static bool choose_gdb(struct host_request *request, const char *value, char error[SIM_ERROR_BYTES])
{
    (void)value, (void)error;
    if (!run_job) {
        run_job = request->run;
        request->run = run;
    }
    return true;
}

static const struct host_option options[] = {
    {"--gdb", NULL, "PE|ROW,COL|all", choose_gdb,
     .help = "run gdb on this PE, or on all, stopped at main",
     .own_mesh = HOST_UNSET_BOARD ", or attach with epimesh gdb", .reach = HOST_REACH_WARNING},
    {0},
};

const struct host_tool host_gdb_tool = {.options = options, .planned = planned, .start = start};
