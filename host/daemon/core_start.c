/* Starting a core's process. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/daemon/fork_server.h"
#include "host/daemon/hooks.h"
#include "host/daemon/mesh.h"
#include "host/daemon/program.h"
#include "host/daemon/spawn.h"
#include "host/util/util.h"
#include "sim/segment/launch.h"

static void on_exited(void *owner, int wait_status)
{
    struct host_core *core = owner;
    core->wait_status = wait_status;
    core->mesh->last_exit_at = uv_now(core->mesh->loop);
    if (kill(-core->group, 0) < 0)
        core->group = 0;
    __atomic_store_n(&core->shared->state, SIM_CORE_EXITED, __ATOMIC_SEQ_CST);
    core->events->exited(core);
    host_core_review(core);
}

static void on_printed(void *owner, const char *bytes, size_t size)
{
    struct host_core *core = owner;
    HOST_RUN_HOOK(printed, core->job, core, bytes, size);
}

static void on_relay_closed(void *owner, struct host_relay *relay)
{
    struct host_core *core = owner;
    for (int stream = 0; stream < HOST_STREAMS; stream++)
        if (core->relays[stream] == relay)
            core->relays[stream] = NULL;
    host_core_review(core);
}

/* Returns the end that the process writes to, or -1 with errno. */
static int open_relay(struct host_core *core, const struct host_launch *launch, int stream)
{
    struct host_sink *const *sinks = launch->console->sinks;
    struct host_relay_setup setup = {
        .sink = sinks[stream],
        .alone = launch->alone && sinks[HOST_STDOUT] != sinks[HOST_STDERR],
        .received = stream == HOST_STDOUT ? on_printed : NULL,
        .closed = on_relay_closed,
        .owner = core,
    };
    if (launch->tags_output)
        snprintf(setup.tag, sizeof setup.tag, "[%u] ", launch->pe);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return -1;
    core->relays[stream] =
        host_relay_open(core->mesh->loop, host_raise_descriptor(ends[0]), &setup);
    if (!core->relays[stream])
        host_close(&ends[1]);
    return ends[1];
}

/* Null unless Valgrind runs the core. It would complain of what sim/chip/valgrind.c then mends. */
static char *options_for_valgrind(const struct host_mesh *mesh, const struct host_launch *launch)
{
    bool is_wrapper = false;
    for (char *const *word = launch->argv; *word; word++)
        is_wrapper = is_wrapper || strstr(*word, "valgrind");
    if (!is_wrapper || mesh->segment.header->map != SIM_MAP_EXACT)
        return NULL;
    const char *users = host_value_in(launch->environment, "VALGRIND_OPTS");
    return host_format("VALGRIND_OPTS=--sigill-diagnostics=no %s", users ? users : "");
}

static int lifeline_of(const struct host_core *core)
{
    return core->mesh->lifelines[core->slot / HOST_SLOTS_PER_LIFELINE][0];
}

static pid_t execute(const struct host_core *core, const struct host_launch *launch,
                     struct sim_fork_request *request)
{
    const struct host_mesh *mesh = core->mesh;
    const int *const stdio = request->descriptors.stdio;
    int socket = launch->fork_server ? host_fork_server_offer(launch->fork_server, launch) : -1;
    const int inherited[] = {mesh->segment.fd, mesh->notify[1], lifeline_of(core), socket};
    char *const place = request->variables, *const pe = place + strlen(place) + 1;
    char offer[48];
    snprintf(offer, sizeof offer, SIM_FORK_FORMAT, socket, request->descriptors.lifeline);

    char *const valgrind = options_for_valgrind(mesh, launch);
    char **environment =
        host_allocate(host_count_words(launch->environment) + 5, sizeof *environment);
    char **next = environment;
    for (char *const *entry = launch->environment; *entry; entry++)
        if (!host_same_name(place, *entry) && !host_same_name(pe, *entry) &&
            !host_same_name(offer, *entry) && !(valgrind && host_same_name(valgrind, *entry)))
            *next++ = *entry;
    *next++ = place;
    *next++ = pe;
    if (socket >= 0)
        *next++ = offer;
    *next = valgrind;

    const pid_t pid = host_spawn(&(struct host_spawn){
        .path = launch->path,
        .argv = launch->argv,
        .environment = environment,
        .directory = launch->directory,
        .stdio = {stdio[STDIN_FILENO], stdio[STDOUT_FILENO], stdio[STDERR_FILENO]},
        .inherited = inherited,
        .inherited_count = sizeof inherited / sizeof *inherited - (socket < 0),
        .lifeline = request->descriptors.lifeline,
    });
    const int cause = errno;
    host_close(&socket);
    free(valgrind);
    free(environment);
    errno = cause;
    return pid;
}

/* F_SETOWN belongs to an opening of the pipe, which dup shares. With no /proc, that must do. */
static int reopen_lifeline(const struct host_core *core)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", lifeline_of(core));
    const int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    return fd >= 0 ? fd : fcntl(lifeline_of(core), F_DUPFD_CLOEXEC, 0);
}

static void adopt(struct host_core *core, pid_t pid)
{
    core->group = core->first_pid = pid;
    core->child = (struct host_child){.pid = pid, .exited = on_exited, .owner = core};
    host_reaper_watch(&core->mesh->reaper, &core->child);
}

void host_mesh_adopt_forked(struct host_mesh *mesh, struct host_fork_server *server)
{
    for (struct sim_fork_answer answer; server && host_fork_server_next_answer(server, &answer);)
        if (answer.slot < mesh->slots && !host_core_is_alive(&mesh->cores[answer.slot]))
            adopt(&mesh->cores[answer.slot], answer.pid);
}

/* Returns 0 if the fork server has been asked, or else as host_spawn does. */
static pid_t fork_or_execute(const struct host_core *core, const struct host_launch *launch,
                             int out, int err)
{
    const int in = launch->reads_input ? launch->console->input : core->mesh->null_fd;
    struct sim_fork_request request = {.slot = core->slot,
                                       .descriptors = {{in, out, err}, reopen_lifeline(core)}};
    snprintf(request.variables, sizeof request.variables,
             SIM_LAUNCH_VARIABLE "=%u,%d,%d,%d,%d%c" SIM_PE_VARIABLE "=%u%c" SIM_FORK_VARIABLE "=",
             core->slot, (int)getpid(), core->mesh->segment.fd, core->mesh->notify[1],
             lifeline_of(core), '\0', launch->pe, '\0');
    if (request.descriptors.lifeline < 0)
        return -1;
    pid_t pid = 0;
    if (!launch->fork_server || !host_fork_server_ask(launch->fork_server, launch, &request)) {
        host_mesh_adopt_forked(core->mesh, launch->fork_server); /* another may take its place */
        pid = execute(core, launch, &request);
    }
    const int cause = errno;
    host_close(&request.descriptors.lifeline);
    errno = cause;
    return pid;
}

int host_core_start(struct host_core *core, const struct host_launch *launch,
                    char error[SIM_ERROR_BYTES])
{
    for (int stream = 0; stream < HOST_STREAMS; stream++)
        if (core->relays[stream]) /* for a process that a fork server never made */
            host_relay_finish(core->relays[stream]);
    *core = (struct host_core){.mesh = core->mesh,
                               .slot = core->slot,
                               .shared = core->shared,
                               .pe = launch->pe,
                               .job = launch->job,
                               .events = launch->events,
                               .owner = launch->owner};
    int out = open_relay(core, launch, HOST_STDOUT);
    struct host_sink *const *sinks = launch->console->sinks;
    const bool one_pipe = launch->keeps_order && sinks[HOST_STDOUT] == sinks[HOST_STDERR];
    int err = out < 0    ? -1
              : one_pipe ? fcntl(out, F_DUPFD_CLOEXEC, 0)
                         : open_relay(core, launch, HOST_STDERR);
    const pid_t pid = err < 0 ? -1 : fork_or_execute(core, launch, out, err);
    const int cause = errno;
    host_close(&out);
    host_close(&err);
    if (pid < 0)
        return host_explain_spawn(launch->path, cause, error);
    if (pid > 0)
        adopt(core, pid);
    return 0;
}
