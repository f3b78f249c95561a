/* Ending a core's processes without losing what they wrote. */
#include <sys/wait.h>
#include <unistd.h>

#include "host/daemon/mesh.h"
#include "host/util/process.h"
#include "sim/segment/launch.h"
#include "sim/util/proc.h"

enum {
    SWEEP_MS = 20,
    GRACE_MS = 1000, /* between asking a process to quit and killing it */
    LINGER_MS = 500, /* for what a process left behind, such as a filter, to finish its output */
};

/*
 * An empty group's number may be reused by an unrelated process. We adopt orphans, so after the
 * leader is gone, a group that is still the core's has a child of ours in it.
 */
static bool group_remains(struct host_core *core)
{
    siginfo_t info;
    if (core->group && !host_core_is_alive(core) &&
        waitid(P_PGID, (id_t)core->group, &info, WEXITED | WNOHANG | WNOWAIT) < 0)
        core->group = 0;
    return core->group != 0;
}

static bool has_relay(const struct host_core *core)
{
    return core->relays[HOST_STDOUT] || core->relays[HOST_STDERR];
}

static bool waits_for_reader(const struct host_core *core)
{
    for (int stream = 0; stream < HOST_STREAMS; stream++)
        if (core->relays[stream] && host_relay_is_stalled(core->relays[stream]))
            return true;
    return false;
}

static void send_quit(const struct host_core *core, pid_t pid)
{
    const uint64_t quit = sim_signal_bit(SIM_QUIT_SIGNAL);
    const struct sim_proc_status status =
        core->asked_to_quit ? sim_proc_status(pid) : (struct sim_proc_status){0};
    if (!(status.pending_for_process & quit))
        kill(pid, SIM_QUIT_SIGNAL);
    /* A thread that sleeps in the library looks for a blocked signal when it is probed. */
    if (status.blocked & quit) {
        sim_core_probe(&core->mesh->segment, core->slot);
        sim_wake_sleepers(&core->mesh->segment, &(struct sim_workgroup){core->slot, 1, 1, 1});
    }
}

static void ask_to_quit(struct host_core *core)
{
    const pid_t pid = host_core_pid(core);
    if (pid)
        send_quit(core, pid);
    else if (!core->asked_to_quit && __atomic_load_n(&core->shared->pid, __ATOMIC_ACQUIRE) == 0)
        host_core_signal(core, SIGTERM);
    if (!core->asked_to_quit)
        host_core_signal(core, SIGCONT);
    core->asked_to_quit = true;
}

static bool would_die_unflushed(pid_t pid, int number)
{
    const struct sim_proc_status status = host_process_untraced(pid);
    return !((status.blocked | status.ignored | status.caught) & sim_signal_bit(number)) &&
           (status.caught & ~status.blocked & sim_signal_bit(SIM_QUIT_SIGNAL)) && !status.tracer;
}

void host_core_interrupt(struct host_core *core, int number)
{
    const pid_t pid = host_core_pid(core);
    if (!pid || getpgid(pid) != core->group || !would_die_unflushed(pid, number) ||
        sigqueue(pid, SIM_QUIT_SIGNAL, (union sigval){.sival_int = number}) != 0)
        host_core_signal(core, number);
}

/* A kill would cut the file short. */
static bool is_writing_core_file(const struct host_core *core)
{
    const pid_t pid = host_core_pid(core);
    return pid && sim_proc_status(pid).is_dumping_core;
}

static void escalate(struct host_core *core)
{
    const uint64_t now = uv_now(core->mesh->loop);
    if (!group_remains(core))
        return;
    if (!host_core_is_alive(core)) {
        if (core->kill_at > now + LINGER_MS || waits_for_reader(core))
            core->kill_at = now + LINGER_MS;
        if (now >= core->kill_at || !has_relay(core))
            host_core_signal(core, SIGKILL);
        return;
    }
    /* Put off the kill while a slow reader holds it up, or other cores are still exiting. */
    if (waits_for_reader(core))
        core->kill_at = now + GRACE_MS;
    if (now < core->quit_at)
        return;
    const bool others_are_leaving = now < core->mesh->last_exit_at + GRACE_MS / 2;
    if (!core->asked_to_quit || now < core->kill_at || others_are_leaving) {
        ask_to_quit(core);
    } else if (!core->forced && host_process_is_debugged(host_core_pid(core))) {
        ask_to_quit(core);
        core->quit_at = now + GRACE_MS;
    } else if (!is_writing_core_file(core)) {
        host_core_signal(core, SIGKILL);
    }
}

void host_core_review(struct host_core *core)
{
    if (!core->releasing || group_remains(core))
        return;
    for (int stream = 0; stream < HOST_STREAMS; stream++)
        if (core->relays[stream])
            host_relay_finish(core->relays[stream]);
    if (has_relay(core))
        return;
    core->releasing = false;
    struct host_core last = *core;
    core->owner = NULL;
    last.events->released(&last);
}

static void sweep(uv_timer_t *timer)
{
    struct host_mesh *mesh = timer->data;
    uv_timer_stop(timer);
    for (uint32_t slot = 0; slot < mesh->slots; slot++) {
        struct host_core *core = &mesh->cores[slot];
        if (!core->releasing)
            continue;
        if (!uv_is_active((uv_handle_t *)timer))
            uv_timer_start(timer, sweep, SWEEP_MS, 0);
        escalate(core);
        host_core_review(core);
    }
}

void host_core_release(struct host_core *core, uint64_t grace_ms)
{
    const uint64_t quit_at = uv_now(core->mesh->loop) + grace_ms;
    if (!core->owner || (core->releasing && core->quit_at <= quit_at))
        return;
    core->releasing = true;
    core->quit_at = quit_at;
    core->kill_at = quit_at + GRACE_MS;
    uv_timer_start(&core->mesh->sweeper, sweep, 0, 0);
}
