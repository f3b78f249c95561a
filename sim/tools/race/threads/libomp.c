/*
 * clang's OpenMP runtime, through the tool interface of OpenMP 5.0 (OMPT). gcc has no omp-tools.h,
 * so the specification's numbers and types are given here.
 */
#include <stddef.h>
#include <stdint.h>

#include "sim/tools/race/threads/openmp.h"

enum {
    ON_PARALLEL_BEGIN = 3,
    ON_PARALLEL_END = 4,
    ON_TASK_CREATE = 5,
    ON_TASK_SCHEDULE = 6,
    ON_IMPLICIT_TASK = 7,
    ON_SYNC_REGION = 23,

    SCOPE_BEGIN = 1,

    SYNC_TASKWAIT = 5,
    SYNC_TASKGROUP = 6,
    SYNC_REDUCTION = 7,

    TASK_YIELD = 2,
    TASK_SWITCH = 7,
};

/* The runtime keeps one for us with each region and task. */
union data {
    uint64_t value;
    const struct omp_region *region;
};

/* A task's value is an address shifted left, and these. */
enum {
    PHASE = 1 << 0,           /* of an implicit task, whose address is its region's */
    IS_EXPLICIT = 1 << 1,     /* its address is its construct's */
    HAS_DEPENDENCES = 1 << 2, /* of an explicit one */
    FLAG_BITS = 3,
};

enum {
    NESTING = 8 /* regions deeper than that share their order with outer ones */
};

static SIM_THREAD_LOCAL struct omp_region regions[NESTING];
static SIM_THREAD_LOCAL unsigned depth;

static uint64_t value_for(const void *address, unsigned flags)
{
    return (uint64_t)(uintptr_t)address << FLAG_BITS | flags;
}

static const void *address_in(const union data *task)
{
    return (const void *)(uintptr_t)(task->value >> FLAG_BITS);
}

#define UNUSED __attribute__((unused))

static void begin_parallel(union data *task UNUSED, const void *frame UNUSED, union data *parallel,
                           unsigned threads UNUSED, int flags UNUSED, const void *site UNUSED)
{
    parallel->region = &regions[depth++ % NESTING];
    race_thread_release(&parallel->region->fork);
}

static void end_parallel(union data *parallel UNUSED, union data *task UNUSED, int flags UNUSED,
                         const void *site UNUSED)
{
    omp_join(&regions[--depth % NESTING]);
}

static void on_implicit_task(int scope, union data *parallel, union data *task,
                             unsigned threads UNUSED, unsigned index UNUSED, int flags UNUSED)
{
    if (scope != SCOPE_BEGIN || !parallel || !parallel->region)
        return;
    task->value = value_for(parallel->region, 0);
    race_thread_acquire(&parallel->region->fork);
}

static void on_sync_region(int kind, int scope, union data *parallel UNUSED, union data *task,
                           const void *site UNUSED)
{
    if (kind == SYNC_TASKWAIT || kind == SYNC_TASKGROUP) {
        if (scope != SCOPE_BEGIN)
            race_thread_acquire(&race_omp_order.finished_tasks);
    } else if (kind != SYNC_REDUCTION && task && address_in(task)) {
        (scope == SCOPE_BEGIN ? omp_arrive : omp_depart)(address_in(task), task->value & PHASE);
        task->value ^= scope == SCOPE_BEGIN ? 0 : PHASE;
    }
}

static void create_task(union data *parent UNUSED, const void *frame UNUSED, union data *task,
                        int flags UNUSED, int has_dependences, const void *site)
{
    task->value = value_for(site, IS_EXPLICIT | (has_dependences ? HAS_DEPENDENCES : 0));
    race_thread_release(site);
}

static void schedule_task(union data *prior, int status, union data *next)
{
    if (status != TASK_YIELD && status != TASK_SWITCH)
        omp_finish_task();
    else if (prior && prior->value & IS_EXPLICIT) /* an untied one may go on in another thread */
        race_thread_release(address_in(prior));
    if (next && next->value & IS_EXPLICIT)
        omp_begin_task(address_in(next), next->value & HAS_DEPENDENCES);
}

typedef void callback(void);

static int initialize(callback *(*lookup)(const char *name), int device UNUSED,
                      union data *tool UNUSED)
{
    int (*const set)(int, callback *) = (int (*)(int, callback *))lookup("ompt_set_callback");
    set(ON_PARALLEL_BEGIN, (callback *)begin_parallel);
    set(ON_PARALLEL_END, (callback *)end_parallel);
    set(ON_IMPLICIT_TASK, (callback *)on_implicit_task);
    set(ON_SYNC_REGION, (callback *)on_sync_region);
    set(ON_TASK_CREATE, (callback *)create_task);
    set(ON_TASK_SCHEDULE, (callback *)schedule_task);
    return 1;
}

static void finalize(union data *tool UNUSED)
{
}

__attribute__((visibility("default"))) void *ompt_start_tool(unsigned version, const char *runtime);

void *ompt_start_tool(unsigned version UNUSED, const char *runtime UNUSED)
{
    static struct {
        __typeof__(initialize) *initialize;
        __typeof__(finalize) *finalize;
        union data data;
    } tool = {initialize, finalize, {0}};
    return &tool;
}

/* OMPT tells of a release only when the next holder may be running, so these are interposed. */

INTERPOSE(void, __kmpc_critical, void *site, int thread, void *name)
{
    NEXT(__kmpc_critical)(site, thread, name);
    race_thread_acquire(name);
}

INTERPOSE(void, __kmpc_critical_with_hint, void *site, int thread, void *name, uint32_t hint)
{
    NEXT(__kmpc_critical_with_hint)(site, thread, name, hint);
    race_thread_acquire(name);
}

INTERPOSE(void, __kmpc_end_critical, void *site, int thread, void *name)
{
    race_thread_release(name);
    NEXT(__kmpc_end_critical)(site, thread, name);
}

INTERPOSE(void, __kmpc_ordered, void *site, int thread)
{
    NEXT(__kmpc_ordered)(site, thread);
    race_thread_acquire(&race_omp_order.ordered);
}

INTERPOSE(void, __kmpc_end_ordered, void *site, int thread)
{
    race_thread_release(&race_omp_order.ordered);
    NEXT(__kmpc_end_ordered)(site, thread);
}

INTERPOSE(void, __kmpc_doacross_wait, void *site, int thread, const int64_t *indices)
{
    NEXT(__kmpc_doacross_wait)(site, thread, indices);
    race_thread_acquire(&race_omp_order.doacross);
}

INTERPOSE(void, __kmpc_doacross_post, void *site, int thread, const int64_t *indices)
{
    race_thread_release(&race_omp_order.doacross);
    NEXT(__kmpc_doacross_post)(site, thread, indices);
}

/* An undeferred task's dependences, and those of a taskwait. */
INTERPOSE(void, __kmpc_omp_wait_deps, void *site, int thread, int count, void *dependences,
          int unaliased_count, void *unaliased)
{
    NEXT(__kmpc_omp_wait_deps)(site, thread, count, dependences, unaliased_count, unaliased);
    race_thread_acquire(&race_omp_order.finished_tasks);
}

/* The same, from version 16. */
INTERPOSE(void, __kmpc_omp_taskwait_deps_51, void *site, int thread, int count, void *dependences,
          int unaliased_count, void *unaliased, int no_wait)
{
    NEXT(__kmpc_omp_taskwait_deps_51)
    (site, thread, count, dependences, unaliased_count, unaliased, no_wait);
    race_thread_acquire(&race_omp_order.finished_tasks);
}
