/*
 * OpenMP's order as releases and acquires, for both runtimes. Where it is coarser than OpenMP's
 * own, it only adds order: a wait for some tasks counts as one for all that have finished.
 */
#ifndef SIM_TOOLS_RACE_THREADS_OPENMP_H
#define SIM_TOOLS_RACE_THREADS_OPENMP_H

#include <stdbool.h>

#include "sim/tools/race/threads/interpose.h"

/* Only the addresses of these are used. Barriers alternate, as a thread may be one ahead. */
struct omp_region {
    char fork, barriers[2];
};

struct omp_order {
    char finished_tasks, ordered, doacross, copyprivate, critical, atomic;
};

extern struct omp_order race_omp_order;

static inline int omp_ask_runtime(void **cache, const char *name)
{
    return ((int (*)(void))race_next_function(cache, name))();
}

static inline void omp_arrive(const struct omp_region *region, bool phase)
{
    race_thread_release(&region->barriers[phase]);
}

static inline void omp_depart(const struct omp_region *region, bool phase)
{
    race_thread_acquire(&region->barriers[phase]);
    race_thread_acquire(&race_omp_order.finished_tasks);
}

static inline void omp_join(const struct omp_region *region)
{
    race_thread_acquire(&region->barriers[true]);
    omp_depart(region, false);
}

/* `construct` is what the task's creator released. */
static inline void omp_begin_task(const void *construct, bool has_dependences)
{
    race_thread_acquire(construct);
    if (has_dependences)
        race_thread_acquire(&race_omp_order.finished_tasks);
}

/* The runtime will use its data's memory for another. */
static inline void omp_finish_task(void)
{
    race_thread_release(&race_omp_order.finished_tasks);
    if (race_detector())
        race_note_free(&epimesh_race_2);
}

#endif
