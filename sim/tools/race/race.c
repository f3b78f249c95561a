/* --race in a PE: the detector's entry points, from the library's events and from the hooks. */
#include <errno.h>
#include <pthread.h>
#include <sys/auxv.h>

#include "sim/pe/hooks.h"
#include "sim/pe/report.h"
#include "sim/tools/race/buffers.h"
#include "sim/tools/race/context.h"
#include "sim/tools/race/events.h"
#include "sim/tools/race/memory.h"
#include "sim/tools/race/poll.h"
#include "sim/tools/race/shadow.h"

#pragma weak epimesh_race_1

static SIM_THREAD_LOCAL bool is_main_thread;
static volatile bool busy; /* a signal handler or the program's own malloc may have hooks too */
static int saved_errno;

static bool enter(const char *what, const void *site)
{
    if (sim_self.ending)
        return false;
    if (!is_main_thread)
        sim_fail(SIM_EXIT_FAILURE,
                 "--race does not support threads: on PE %d, a second thread %s at %s\n"
                 "  run with one thread in each PE (OMP_NUM_THREADS=1), or build without --race",
                 sim_self.pe, what, sim_say_site(site).text);
    if (busy)
        return false;
    busy = true;
    saved_errno = errno;
    sim_race_see_flags();
    return true;
}

/* Other threads may use private memory, even where it lies between two non-blocking buffers. */
static bool enter_from_hook(uintptr_t address, size_t bytes, const void *site)
{
    if (is_main_thread || !sim_race_is_private(address))
        return enter("touches symmetric memory", site);
    return sim_race_buffers_meet(address, bytes) &&
           enter("touches a non-blocking operation's buffer", site);
}

static void leave(void)
{
    sim_race_unlock();
    errno = saved_errno;
    busy = false;
}

static void on_access(uintptr_t address, size_t bytes, bool writes, const void *site)
{
    if (!enter_from_hook(address, bytes, site))
        return;
    sim_race_touch(race_span((void *)address, bytes), writes ? RACE_WRITES : RACE_READS,
                   race_site_of_access(site));
    leave();
}

static void on_poll(uintptr_t address, size_t bytes, const void *site)
{
    if (!enter_from_hook(address, bytes, site))
        return;
    sim_race_poll(address, bytes, site);
    leave();
}

static void on_call(uintptr_t address, size_t bytes, bool writes, const void *site,
                    const char *name)
{
    if (!enter_from_hook(address, bytes, site))
        return;
    sim_race_touch(race_span((void *)address, bytes), writes ? RACE_WRITES : RACE_READS,
                   sim_race_site_of_call(site, name));
    leave();
}

static void on_release(uintptr_t address, size_t bytes, const void *site)
{
    if (!enter_from_hook(address, bytes, site))
        return;
    sim_race_touch(race_span((void *)address, bytes),
                   RACE_WRITES | RACE_ATOMIC | RACE_PROCESSOR_DOMAIN, race_site_of_access(site));
    leave();
}

static void on_acquire(uintptr_t address, size_t bytes, const void *site)
{
    if (!enter_from_hook(address, bytes, site))
        return;
    sim_race_shadow_recheck();
    sim_race_see((void *)address, bytes);
    leave();
}

static void on_new_code(uintptr_t address)
{
    if (!sim_self.ending)
        sim_race_note_code(address);
}

static const struct race_calls calls = {on_access,  on_call,     on_release,
                                        on_acquire, on_new_code, on_poll};

static struct race_range range_of_globals(void)
{
    struct race_range range = {sim_self.globals[0].begin, 0};
    for (size_t i = 0; i < SIM_REGIONS && sim_self.globals[i].bytes; i++)
        range.bytes = sim_self.globals[i].begin + sim_self.globals[i].bytes - range.begin;
    return range;
}

static void leave_hooks_idle(void)
{
    epimesh_race_1 = (struct race_link){.calls = &calls};
}

static bool start(void)
{
    if (!&epimesh_race_1)
        return false;
    is_main_thread = true;
    sim_race_area_open();
    struct race_pe *const own = race_pe(sim_self.pe);
    const bool follows_another = own->last_time != 0;
    sim_race_clock_start(own->last_time);
    own->last_time = sim_race_clock[sim_self.pe];
    own->module_count = 0;
    sim_race_note_code(getauxval(AT_ENTRY));
    if (follows_another)
        sim_race_acquire_final_clocks();
    sim_race_unlock();

    const uint8_t *const last_window = sim_window_of(sim_self.pes - 1);
    epimesh_race_1 = (struct race_link){
        .time = own->last_time,
        .regions = {sim_race_shadow_region(&sim_self.heap),
                    sim_race_shadow_region(&sim_self.globals[0])},
        .watched = {[RACE_WATCH_GLOBALS] = range_of_globals(),
                    [RACE_WATCH_WINDOWS] = {(uintptr_t)sim_self.windows,
                                            (size_t)(last_window - sim_self.windows) +
                                                ((size_t)1 << sim_self.window_bits)},
                    [RACE_WATCH_HEAP] = {sim_self.heap.begin, sim_self.heap.bytes}},
        .calls = &calls};
    pthread_atfork(NULL, NULL, leave_hooks_idle);
    return true;
}

static void stop(void)
{
    if (!is_main_thread || !enter("exits", NULL))
        return;
    sim_race_shadow_recheck();
    sim_race_publish_final_clock();
    race_pe(sim_self.pe)->last_time = sim_race_clock[sim_self.pe];
    leave();
}

static bool enter_from_call(const struct sim_event *event)
{
    return event->kind != SIM_EVENT_QUERY && event->kind != SIM_EVENT_TEAM_QUERY &&
           enter("calls the library", sim_call_site());
}

static void begin(const struct sim_event *event)
{
    if (!enter_from_call(event))
        return;
    sim_race_shadow_recheck();
    if (sim_event_is_collective(event->kind))
        sim_race_collective_begins(event);
    else
        sim_race_transfer_begins(event);
    leave();
}

static void end(const struct sim_event *event)
{
    if (!enter_from_call(event))
        return;
    if (sim_event_is_collective(event->kind))
        sim_race_collective_ends(event);
    else
        sim_race_transfer_ends(event);
    sim_race_receive_fetches();
    leave();
}

const struct sim_tool sim_race_tool = {
    .start = start, .stop = stop, .begin = begin, .end = end, .needs_every_event = true};
