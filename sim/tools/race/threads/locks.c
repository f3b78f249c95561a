/* Mutexes and the other synchronization objects of POSIX and C11. All return 0 for success. */
#include <errno.h>
#include <time.h>

#include "sim/tools/race/threads/interpose.h"

static int acquired(const void *object, int error)
{
    if (!error || error == EOWNERDEAD)
        race_thread_acquire(object);
    return error;
}

#define ACQUIRES(name)                                                                             \
    INTERPOSE(int, name, void *object)                                                             \
    {                                                                                              \
        return acquired(object, NEXT(name)(object));                                               \
    }

#define ACQUIRES_IN_TIME(name)                                                                     \
    INTERPOSE(int, name, void *object, const struct timespec *until)                               \
    {                                                                                              \
        return acquired(object, NEXT(name)(object, until));                                        \
    }

#define ACQUIRES_BY_CLOCK(name)                                                                    \
    INTERPOSE(int, name, void *object, clockid_t clock, const struct timespec *until)              \
    {                                                                                              \
        return acquired(object, NEXT(name)(object, clock, until));                                 \
    }

#define RELEASES(name)                                                                             \
    INTERPOSE(int, name, void *object)                                                             \
    {                                                                                              \
        race_thread_release(object);                                                               \
        return NEXT(name)(object);                                                                 \
    }

ACQUIRES(pthread_mutex_lock)
ACQUIRES(pthread_mutex_trylock)
ACQUIRES_IN_TIME(pthread_mutex_timedlock)
ACQUIRES_BY_CLOCK(pthread_mutex_clocklock)
RELEASES(pthread_mutex_unlock)

ACQUIRES(pthread_rwlock_rdlock)
ACQUIRES(pthread_rwlock_tryrdlock)
ACQUIRES_IN_TIME(pthread_rwlock_timedrdlock)
ACQUIRES_BY_CLOCK(pthread_rwlock_clockrdlock)
ACQUIRES(pthread_rwlock_wrlock)
ACQUIRES(pthread_rwlock_trywrlock)
ACQUIRES_IN_TIME(pthread_rwlock_timedwrlock)
ACQUIRES_BY_CLOCK(pthread_rwlock_clockwrlock)
RELEASES(pthread_rwlock_unlock)

ACQUIRES(pthread_spin_lock)
ACQUIRES(pthread_spin_trylock)
RELEASES(pthread_spin_unlock)

ACQUIRES(sem_wait)
ACQUIRES(sem_trywait)
ACQUIRES_IN_TIME(sem_timedwait)
ACQUIRES_BY_CLOCK(sem_clockwait)
RELEASES(sem_post)

ACQUIRES(mtx_lock)
ACQUIRES(mtx_trylock)
ACQUIRES_IN_TIME(mtx_timedlock)
RELEASES(mtx_unlock)

/* Releases the object for the length of a call, whatever its result. */
#define WAITS(name, object, arguments, ...)                                                        \
    INTERPOSE(int, name, __VA_ARGS__)                                                              \
    {                                                                                              \
        race_thread_release(object);                                                               \
        const int result = NEXT(name) arguments; /* NOLINT(bugprone-macro-parentheses) */          \
        race_thread_acquire(object);                                                               \
        return result;                                                                             \
    }

WAITS(pthread_barrier_wait, barrier, (barrier), void *barrier)
WAITS(pthread_cond_wait, mutex, (condition, mutex), void *condition, void *mutex)
WAITS(pthread_cond_timedwait, mutex, (condition, mutex, until), void *condition, void *mutex,
      const struct timespec *until)
WAITS(pthread_cond_clockwait, mutex, (condition, mutex, clock, until), void *condition, void *mutex,
      clockid_t clock, const struct timespec *until)
WAITS(cnd_wait, mutex, (condition, mutex), void *condition, void *mutex)
WAITS(cnd_timedwait, mutex, (condition, mutex, until), void *condition, void *mutex,
      const struct timespec *until)

/* The routine takes no argument, so it is handed over here. */
static SIM_THREAD_LOCAL struct once {
    const void *control;
    void (*routine)(void);
} next_once;

static void run_once(void)
{
    const struct once once = next_once;
    once.routine();
    race_thread_release(once.control);
}

INTERPOSE(int, pthread_once, void *control, void (*routine)(void))
{
    int (*const next)(void *, void (*)(void)) = NEXT(pthread_once);
    next_once = (struct once){control, routine};
    return acquired(control, next(control, run_once));
}

INTERPOSE(void, call_once, void *control, void (*routine)(void))
{
    void (*const next)(void *, void (*)(void)) = NEXT(call_once);
    next_once = (struct once){control, routine};
    next(control, run_once);
    race_thread_acquire(control);
}
