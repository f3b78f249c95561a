/* Creating and joining threads, of POSIX and of C11. C++ and OpenMP use those of POSIX. */
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

#include "sim/tools/race/threads/interpose.h"

enum {
    C11_NO_MEMORY = 3 /* thrd_nomem */
};

struct launch {
    void *(*routine)(void *);
    int (*c11_routine)(void *);
    void *argument;
    struct race_thread *thread;
};

/* Its value counts the rounds of destructors that are left, so that ours comes in the last. */
static pthread_key_t at_exit;

static void finish(void *rounds)
{
    if ((uintptr_t)rounds > 1) {
        pthread_setspecific(at_exit, (void *)((uintptr_t)rounds - 1));
        return;
    }
    race_thread_release((const void *)pthread_self());
    race_detector()->finish(NULL);
}

__attribute__((constructor)) static void make_key(void)
{
    pthread_key_create(&at_exit, finish);
}

static struct launch *spawn(struct launch model)
{
    struct launch *const launch = malloc(sizeof *launch);
    if (!launch)
        return NULL;
    model.thread = race_detector() ? race_detector()->spawn() : NULL;
    *launch = model;
    return launch;
}

/* Returns the error. */
static int spawned(struct launch *launch, int error)
{
    if (!error)
        return 0;
    if (launch->thread)
        race_detector()->finish(launch->thread);
    free(launch);
    return error;
}

static struct launch start(struct launch *given)
{
    const struct launch launch = *given;
    if (launch.thread) {
        race_detector()->start(launch.thread);
        pthread_setspecific(at_exit, (void *)(uintptr_t)PTHREAD_DESTRUCTOR_ITERATIONS);
    }
    free(given);
    return launch;
}

static void *run(void *given)
{
    const struct launch launch = start(given);
    return launch.routine(launch.argument);
}

static int run_c11(void *given)
{
    const struct launch launch = start(given);
    return launch.c11_routine(launch.argument);
}

INTERPOSE(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes,
          void *(*routine)(void *), void *argument)
{
    struct launch *const launch = spawn((struct launch){.routine = routine, .argument = argument});
    return launch ? spawned(launch, NEXT(pthread_create)(thread, attributes, run, launch)) : EAGAIN;
}

INTERPOSE(int, thrd_create, pthread_t *thread, int (*routine)(void *), void *argument)
{
    struct launch *const launch =
        spawn((struct launch){.c11_routine = routine, .argument = argument});
    return launch ? spawned(launch, NEXT(thrd_create)(thread, run_c11, launch)) : C11_NO_MEMORY;
}

static int joined(pthread_t thread, int error)
{
    if (!error)
        race_thread_acquire((const void *)thread);
    return error;
}

INTERPOSE(int, pthread_join, pthread_t thread, void **result)
{
    return joined(thread, NEXT(pthread_join)(thread, result));
}

INTERPOSE(int, pthread_tryjoin_np, pthread_t thread, void **result)
{
    return joined(thread, NEXT(pthread_tryjoin_np)(thread, result));
}

INTERPOSE(int, pthread_timedjoin_np, pthread_t thread, void **result, const struct timespec *until)
{
    return joined(thread, NEXT(pthread_timedjoin_np)(thread, result, until));
}

INTERPOSE(int, pthread_clockjoin_np, pthread_t thread, void **result, clockid_t clock,
          const struct timespec *until)
{
    return joined(thread, NEXT(pthread_clockjoin_np)(thread, result, clock, until));
}

INTERPOSE(int, thrd_join, pthread_t thread, int *result)
{
    return joined(thread, NEXT(thrd_join)(thread, result));
}
