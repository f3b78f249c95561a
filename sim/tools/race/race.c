/* The detector's entry points, from the library's events and from the hooks. */
#include "sim/tools/race/race.h"

#include <errno.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/single_threaded.h>

#include "sim/pe/report.h"
#include "sim/tools/race/context.h"
#include "sim/tools/race/events.h"
#include "sim/tools/race/memory.h"
#include "sim/tools/race/poll.h"
#include "sim/tools/race/shadow.h"
#include "sim/util/atomic.h"

struct race_link *sim_race_link;

/* A signal handler or the program's own malloc may have hooks too. */
static SIM_THREAD_LOCAL volatile bool busy;
static uint32_t thread_lock;
static int saved_errno;

static bool lock(void)
{
    if (sim_self.ending || busy)
        return false;
    busy = true;
    const int saved = errno;
    if (!__libc_single_threaded)
        sim_race_spin_lock(&thread_lock);
    saved_errno = saved;
    return true;
}

static bool enter(void)
{
    if (sim_race_is_old() && !sim_race_thread_is_main() && !sim_self.ending)
        sim_fail(SIM_EXIT_FAILURE,
                 "PE %d has threads, which --race follows only if this version's oshcc built the "
                 "program: rebuild it",
                 sim_self.pe);
    if (!busy && !sim_self.ending)
        sim_race_thread_end_runs();
    if (!lock())
        return false;
    race_act_as(sim_race_thread_find());
    sim_race_see_flags();
    return true;
}

static bool enter_from_hook(uintptr_t address)
{
    return !(sim_race_is_old() && !sim_race_thread_is_main() && sim_race_is_private(address)) &&
           enter();
}

static void leave(void)
{
    const int saved = saved_errno;
    sim_race_unlock();
    sim_store(&thread_lock, 0);
    errno = saved;
    busy = false;
}

static void on_access(uintptr_t address, size_t bytes, bool writes, const void *site)
{
    if (!enter_from_hook(address))
        return;
    sim_race_touch(race_span((void *)address, bytes), writes ? RACE_WRITES : RACE_READS,
                   sim_race_site_of_access(site));
    leave();
}

static void on_access_at(uintptr_t address, size_t bytes, bool writes, uint64_t stamp)
{
    if (!lock()) /* not `enter`, which may learn what the access did not know */
        return;
    race_act_as(sim_race_thread_find());
    sim_race_touch(race_span((void *)address, bytes), writes ? RACE_WRITES : RACE_READS,
                   (race_site)(stamp >> RACE_EPOCH_BITS));
    leave();
}

static void on_cache_site(const void *site)
{
    if (!lock())
        return;
    race_act_as(sim_race_thread_find());
    sim_race_site_of_access(site);
    leave();
}

static void on_poll(uintptr_t address, size_t bytes, const void *site)
{
    if (!enter_from_hook(address))
        return;
    sim_race_poll(address, bytes, site);
    leave();
}

static void on_call(uintptr_t address, size_t bytes, bool writes, const void *site,
                    const char *name)
{
    if (!enter_from_hook(address))
        return;
    sim_race_touch(race_span((void *)address, bytes), writes ? RACE_WRITES : RACE_READS,
                   sim_race_site_of_call(site, name));
    leave();
}

static void on_release(uintptr_t address, size_t bytes, const void *site)
{
    if (!enter_from_hook(address))
        return;
    sim_race_touch(race_span((void *)address, bytes),
                   RACE_WRITES | RACE_ATOMIC | RACE_PROCESSOR_DOMAIN,
                   sim_race_site_of_access(site));
    if (race_is_threaded() && sim_race_is_private(address))
        sim_race_thread_release((const void *)address);
    leave();
}

static void on_acquire(uintptr_t address, size_t bytes, const void *site)
{
    (void)site;
    if (!enter_from_hook(address))
        return;
    if (!sim_race_is_private(address)) {
        sim_race_shadow_recheck();
        sim_race_see((void *)address, bytes);
    }
    if (race_is_threaded())
        sim_race_thread_acquire((const void *)address);
    leave();
}

static void on_new_code(uintptr_t address)
{
    if (!lock())
        return;
    sim_race_note_code(address);
    leave();
}

/* The library's own threads and mutexes order nothing for the program. */
static bool enter_from_threads(void)
{
    if (sim_call.event || !enter())
        return false;
    sim_race_shadow_recheck();
    return true;
}

static struct race_thread *on_spawn(void)
{
    if (!enter_from_threads())
        return NULL;
    struct race_thread *const thread = sim_race_thread_spawn();
    leave();
    return thread;
}

static void on_start(struct race_thread *thread)
{
    if (!lock())
        return;
    sim_race_thread_start(thread);
    leave();
}

static void on_finish(struct race_thread *unstarted)
{
    if (!enter_from_threads())
        return;
    sim_race_thread_finish(unstarted);
    leave();
}

static void on_release_object(const void *object)
{
    if (!enter_from_threads())
        return;
    sim_race_thread_release(object);
    leave();
}

static void on_acquire_object(const void *object)
{
    if (!enter_from_threads())
        return;
    sim_race_thread_acquire(object);
    leave();
}

static const struct race_calls calls = {
    .access = on_access,
    .call = on_call,
    .release = on_release,
    .acquire = on_acquire,
    .note_code = on_new_code,
    .poll = on_poll,
    .access_at = on_access_at,
    .cache_site = on_cache_site,
    .spawn = on_spawn,
    .start = on_start,
    .finish = on_finish,
    .release_object = on_release_object,
    .acquire_object = on_acquire_object,
};

static struct race_range range_of_globals(void)
{
    struct race_range range = {sim_self.globals[0].begin, 0};
    for (size_t i = 0; i < SIM_REGIONS && sim_self.globals[i].bytes; i++)
        range.bytes = sim_self.globals[i].begin + sim_self.globals[i].bytes - range.begin;
    return range;
}

static void watch(const struct race_link *model)
{
    memcpy(sim_race_link, model, offsetof(struct race_link, local));
}

static void leave_hooks_idle(void)
{
    watch(&(struct race_link){.calls = &calls});
}

void sim_race_start(struct race_link *link, const struct race_plan *plan)
{
    sim_race_link = link;
    sim_race_area_open(plan);
    if (!sim_race_is_old()) {
        link->sites = sim_race_private(RACE_CACHED_SITES, sizeof(uint64_t));
        link->lines[0] = sim_race_shadow_lines(&sim_self.heap);
        link->lines[1] = sim_race_shadow_lines(&sim_self.globals[0]);
    }
    struct race_pe *const own = race_pe(sim_self.pe);
    const bool follows_another = own->last_time != 0;
    sim_race_thread_start_main(own->last_time);
    own->last_time = sim_race_clock[sim_self.pe];
    own->module_count = 0;
    sim_race_note_code(getauxval(AT_ENTRY));
    if (follows_another)
        sim_race_learn_from_job();
    sim_race_unlock();

    const uint8_t *const last_window = sim_window_of(sim_self.pes - 1);
    watch(&(struct race_link){
        .time = own->last_time,
        .regions = {sim_race_shadow_region(&sim_self.heap),
                    sim_race_shadow_region(&sim_self.globals[0])},
        .watched = {[RACE_WATCH_GLOBALS] = range_of_globals(),
                    [RACE_WATCH_WINDOWS] = {(uintptr_t)sim_self.windows,
                                            (size_t)(last_window - sim_self.windows) +
                                                ((size_t)1 << sim_self.window_bits)},
                    [RACE_WATCH_HEAP] = {sim_self.heap.begin, sim_self.heap.bytes}},
        .calls = &calls});
    pthread_atfork(NULL, NULL, leave_hooks_idle);
}

void sim_race_stop(void)
{
    if ((sim_race_is_old() && !sim_race_thread_is_main()) || !enter())
        return;
    sim_race_shadow_recheck();
    sim_race_thread_follow_all();
    sim_race_publish_final_clock();
    race_pe(sim_self.pe)->last_time = sim_race_main.clock[sim_self.pe];
    leave();
}

static bool enter_from_call(const struct sim_event *event)
{
    return event->kind != SIM_EVENT_QUERY && event->kind != SIM_EVENT_TEAM_QUERY && enter();
}

static bool may_wait(const struct sim_event *event)
{
    return event->kind == SIM_EVENT_WAIT || sim_event_is_collective(event->kind);
}

void sim_race_begin(const struct sim_event *event)
{
    if (!enter_from_call(event))
        return;
    sim_race_shadow_recheck();
    if (may_wait(event))
        sim_race_shadow_set_waiting(true);
    if (sim_event_is_collective(event->kind))
        sim_race_collective_begins(event);
    else
        sim_race_transfer_begins(event);
    leave();
}

void sim_race_end(const struct sim_event *event)
{
    if (!enter_from_call(event))
        return;
    if (may_wait(event))
        sim_race_shadow_set_waiting(false);
    if (sim_event_is_collective(event->kind))
        sim_race_collective_ends(event);
    else
        sim_race_transfer_ends(event);
    sim_race_receive_fetches();
    leave();
}

void sim_race_release_to_job(void)
{
    if (!enter())
        return;
    sim_race_shadow_recheck();
    sim_race_tell_job();
    leave();
}

void sim_race_acquire_from_job(void)
{
    if (!enter())
        return;
    sim_race_shadow_recheck();
    sim_race_learn_from_job();
    leave();
}

uint64_t sim_race_time_of(int pe)
{
    return sim_race_main.clock[pe];
}
