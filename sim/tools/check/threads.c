/*
 * Calls beyond the thread level. Every level works here, so this only warns, and once for each PE:
 * the cure is in its shmem_init_thread. Until then, the threads in question get no fast paths.
 */
#include "sim/tools/check/check.h"

#include <sys/single_threaded.h>

#include "sim/util/atomic.h"

static const char *const level_names[] = {"SHMEM_THREAD_SINGLE", "SHMEM_THREAD_FUNNELED",
                                          "SHMEM_THREAD_SERIALIZED", "SHMEM_THREAD_MULTIPLE"};

static enum sim_thread_level level;
static const char *init_routine;
static const void *init_site;
static uint32_t reported;

/* A thread is known by its sim_call. */
static const struct sim_call *main_thread, *thread_inside;

static void watch(enum sim_watched_threads threads)
{
    sim_self.watched_threads = threads;
    sim_self_derive();
}

static void report(const char *fault, const char *cure)
{
    if (!sim_replace(&reported, 0, 1))
        return;
    watch(SIM_WATCH_NO_THREAD);
    sim_call_finding(SIM_FINDING_THREAD_LEVEL, "%s\n  %s at %s gave %s\n  %s", fault, init_routine,
                     sim_say_site(init_site).text, level_names[level], cure);
}

/* Questions need no lock in any library. */
static bool is_harmless(enum sim_event_kind kind)
{
    return kind == SIM_EVENT_QUERY || kind == SIM_EVENT_TEAM_QUERY || kind == SIM_EVENT_GLOBAL_EXIT;
}

static void enter_alone(void)
{
    const struct sim_call *other = NULL;
    if (!__atomic_compare_exchange_n(&thread_inside, &other, &sim_call, false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED) &&
        other != &sim_call)
        report("another thread is in the library too",
               "ask for SHMEM_THREAD_MULTIPLE, or make the threads take turns");
    else if (&sim_call != main_thread && sim_self.watched_threads == SIM_WATCH_OTHER_THREADS)
        watch(SIM_WATCH_ALL_THREADS);
}

void check_thread_begin(const struct sim_event *event)
{
    if (sim_self.life != SIM_LIFE_INITIALIZED || sim_load(&reported) || is_harmless(event->kind))
        return;
    const bool is_main = &sim_call == main_thread;
    if (!is_main && event->kind == SIM_EVENT_FINALIZE && event->open_inits == 0)
        report("this is not the thread that initialized the library",
               "at every level, the same thread must call shmem_finalize");
    else if (level == SIM_THREAD_SERIALIZED)
        enter_alone();
    else if (!is_main && level < SIM_THREAD_SERIALIZED)
        report("a second thread calls the library",
               "ask shmem_init_thread for SHMEM_THREAD_MULTIPLE, or for _SERIALIZED if the threads "
               "take turns");
}

static void note_init(const struct sim_event *event)
{
    if (event->open_inits == 0) {
        main_thread = &sim_call;
        sim_call.fast_path_pes = &sim_self.fast_path_pes;
        sim_store(&reported, sim_finding_level(SIM_FINDING_THREAD_LEVEL) == SIM_LEVEL_OFF);
    } else if (event->result == level) {
        return;
    }
    level = (enum sim_thread_level)event->result;
    init_routine = sim_call_routine();
    init_site = sim_call_site();
    watch(level == SIM_THREAD_MULTIPLE || sim_load(&reported) ? SIM_WATCH_NO_THREAD
                                                              : SIM_WATCH_OTHER_THREADS);
}

void check_thread_end(const struct sim_event *event)
{
    if (__atomic_load_n(&thread_inside, __ATOMIC_RELAXED) == &sim_call)
        __atomic_store_n(&thread_inside, NULL, __ATOMIC_RELAXED);
    if (event->kind == SIM_EVENT_INIT)
        note_init(event);
}

bool check_other_threads_may_call(void)
{
    return !__libc_single_threaded && (level >= SIM_THREAD_SERIALIZED || sim_load(&reported));
}
