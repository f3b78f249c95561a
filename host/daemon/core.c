/* Finding and signalling a core's processes. */
#include <unistd.h>

#include "host/daemon/mesh.h"
#include "sim/util/proc.h"

bool host_core_is_alive(const struct host_core *core)
{
    return core->child.pid != 0;
}

/* The segment's pid is not trusted: it can be stale, overwritten, or of another pid namespace. */
pid_t host_core_pid(const struct host_core *core)
{
    const pid_t pid = __atomic_load_n(&core->shared->pid, __ATOMIC_ACQUIRE);
    if (pid <= 0 || !core->group)
        return 0;
    const bool ours = pid == core->child.pid || getpgid(pid) == core->group ||
                      (core->child.pid && sim_proc_descends_from(pid, core->child.pid));
    return ours ? pid : 0;
}

void host_core_signal(struct host_core *core, int number)
{
    if (!core->group)
        return;
    const pid_t group = core->group;
    const pid_t attached = host_core_pid(core);
    const pid_t leavers[] = {attached, core->child.pid == attached ? 0 : core->child.pid};
    for (size_t i = 0; i < sizeof leavers / sizeof *leavers; i++)
        if (leavers[i] && getpgid(leavers[i]) != group)
            kill(leavers[i], number);
    kill(-group, number);
}
