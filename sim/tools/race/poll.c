#include "sim/tools/race/poll.h"

#include "sim/pe/call.h"
#include "sim/tools/race/memory.h"
#include "sim/tools/race/shadow.h"
#include "sim/util/atomic.h"

/* A hook runs before its load, so the flag may arrive between the two. */
static SIM_THREAD_LOCAL struct poll {
    const void *address, *site;
    size_t bytes;
    uint64_t value, time; /* as the hook found them */
    bool is_unsettled;
} last;
static SIM_THREAD_LOCAL const void *threads_flag; /* the same, where another thread may set it */

void sim_race_poll(uintptr_t address, size_t bytes, const void *site)
{
    const void *const flag = (const void *)address;
    threads_flag = race_is_threaded() ? flag : NULL;
    if (sim_race_is_private(address)) {
        sim_race_touch(race_span(flag, bytes), RACE_READS, sim_race_site_of_access(site));
        return;
    }
    const uint64_t value = sim_load_scalar(flag, bytes), time = race_now();
    /* A loop that finds nothing new takes no lock, and so cannot starve the writer. */
    if (last.address != flag || last.site != site || last.value != value || last.time != time) {
        sim_race_touch(race_span(flag, bytes), RACE_READS, sim_race_site_of_poll(site));
        sim_race_see(flag, bytes);
    }
    last = (struct poll){flag, site, bytes, value, time, true};
}

void sim_race_see_flags(void)
{
    if (last.is_unsettled && sim_load_scalar(last.address, last.bytes) != last.value)
        sim_race_see(last.address, last.bytes);
    last.is_unsettled = false;
    if (threads_flag)
        sim_race_thread_acquire(threads_flag);
    threads_flag = NULL;
    if (sim_load(&race_pe(sim_self.pe)->has_polled_lines))
        sim_race_shadow_recheck();
}

/* By a put of one element, an atomic or a signal. */
static bool writes_flag(const struct race_party *write)
{
    return write->kind & RACE_WRITES && write->kind & (RACE_FENCED | RACE_ATOMIC) &&
           !(write->kind & RACE_PIECES) && (write->kind & RACE_DOMAIN_MASK) != RACE_LOCK_DOMAIN;
}

bool sim_race_loads_flag(const struct race_party *load, const struct race_party *write)
{
    return load->kind == RACE_READS && !sim_race_routine_of(load->site) && write->pe != load->pe &&
           writes_flag(write);
}

/* A plain load of what a put writes looks just the same if that is data, so it counts as a race. */
bool sim_race_is_polling(const struct race_party *load, const struct race_party *write)
{
    if (sim_race_site_is_poll(load->site))
        return !(write->kind & (RACE_BUFFER | RACE_PSYNC));
    return sim_race_loads_flag(load, write) && write->kind & RACE_ATOMIC;
}
