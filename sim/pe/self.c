#include "sim/pe/self.h"

#include <errno.h>
#include <unistd.h>

#include "sim/memory/blocks.h"
#include "sim/memory/programs.h"
#include "sim/memory/variables.h"
#include "sim/pe/descriptors.h"
#include "sim/pe/hooks.h"
#include "sim/pe/singleton.h"
#include "sim/segment/settings.h"
#include "sim/segment/trace_lock.h"

struct sim_self sim_self = {.notify.fd = -1};

static uintptr_t end_of(const struct sim_region *region)
{
    return region->begin + region->bytes;
}

void sim_self_derive(void)
{
    const struct sim_header *const header = sim_self.segment.header;
    const struct sim_needs needs = sim_hooks_needs();
    const bool ending = sim_self.life >= SIM_LIFE_EXITING;
    const bool fast = sim_self.life == SIM_LIFE_INITIALIZED && !sim_self.no_fast_paths &&
                      !needs.every_event && !needs.port &&
                      sim_self.watched_threads != SIM_WATCH_ALL_THREADS;
    sim_self.ending = ending;
    sim_self.forked = sim_self.life >= SIM_LIFE_FORKED;
    sim_self.central_barrier = ending || (header->map == SIM_MAP_WIDE && !needs.tree_collectives);
    sim_self.observed = ending ? sim_self.life == SIM_LIFE_FORKED : needs.events;
    sim_self.hooked = !ending && needs.port;
    sim_self.fast_path_pes = fast ? (uint32_t)sim_self.pes : 0;
    sim_self.other_threads_fast_path_pes =
        sim_self.watched_threads == SIM_WATCH_NO_THREAD ? sim_self.fast_path_pes : 0;
    /* The exact map's heap grows as it is used. */
    sim_self.symmetric_end = header->map == SIM_MAP_WIDE
                                 ? size_max(end_of(&sim_self.heap), end_of(&sim_self.globals[0]))
                                 : UINTPTR_MAX;
    sim_self.cpus = needs.one_cpu ? 1 : header->cpus;
    sim_self.oversubscribed = needs.one_cpu || (uint32_t)sim_self.pes > header->cpus;
}

static void enter(enum sim_life life)
{
    sim_self.life = life;
    sim_self_derive();
}

void sim_self_start(void)
{
    static bool introduced;
    if (!introduced && sim_self.pe == 0) {
        if (sim_setting(SIM_SETTING_VERSION) || sim_setting(SIM_SETTING_INFO))
            fputs(PACKAGE_STRING ", OpenSHMEM 1.6\n", stderr);
        if (sim_setting(SIM_SETTING_INFO))
            sim_settings_describe(stderr);
    }
    if (!introduced && !sim_self.daemon_pid)
        sim_singleton_check_launcher();
    introduced = true;
    sim_trace_lock_take_at_exit(sim_segment_descriptor);
    sim_variables_start();
    if (!sim_self.observed)
        sim_blocks_trust((struct sim_span){sim_self.heap.begin, sim_self.heap.bytes});
    if (sim_self.life == SIM_LIFE_ATTACHED) {
        sim_programs_announce();
        enter(SIM_LIFE_INITIALIZED);
    }
}

void sim_self_stop(void)
{
    if (sim_self.life == SIM_LIFE_INITIALIZED)
        enter(SIM_LIFE_ATTACHED);
}

void sim_self_begin_exit(void)
{
    enter(sim_self.forked ? SIM_LIFE_FORKED_EXITING : SIM_LIFE_EXITING);
}

void sim_self_become_child(void)
{
    enter(SIM_LIFE_FORKED);
}

void sim_self_notify(void)
{
    const int fd = sim_self.daemon_pid ? sim_descriptor_get(&sim_self.notify) : -1;
    /* A full pipe has woken the daemon already. With no pipe, it looks at its next tick. */
    while (fd >= 0 && write(fd, &sim_self.slot, sizeof sim_self.slot) < 0 && errno == EINTR)
        continue;
}
