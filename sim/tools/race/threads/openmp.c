/* OpenMP's locks, in C and in Fortran. */
#include "sim/tools/race/threads/openmp.h"

struct omp_order race_omp_order;

#define LOCK(set, test, unset)                                                                     \
    INTERPOSE(void, set, void *lock)                                                               \
    {                                                                                              \
        NEXT(set)(lock);                                                                           \
        race_thread_acquire(lock);                                                                 \
    }                                                                                              \
    INTERPOSE(int, test, void *lock)                                                               \
    {                                                                                              \
        const int taken = NEXT(test)(lock);                                                        \
        if (taken)                                                                                 \
            race_thread_acquire(lock);                                                             \
        return taken;                                                                              \
    }                                                                                              \
    INTERPOSE(void, unset, void *lock)                                                             \
    {                                                                                              \
        race_thread_release(lock);                                                                 \
        NEXT(unset)(lock);                                                                         \
    }

LOCK(omp_set_lock, omp_test_lock, omp_unset_lock)
LOCK(omp_set_lock_, omp_test_lock_, omp_unset_lock_)
LOCK(omp_set_nest_lock, omp_test_nest_lock, omp_unset_nest_lock)
LOCK(omp_set_nest_lock_, omp_test_nest_lock_, omp_unset_nest_lock_)

INTERPOSE(void, omp_fulfill_event, void *event)
{
    race_thread_release(&race_omp_order.finished_tasks);
    NEXT(omp_fulfill_event)(event);
}
