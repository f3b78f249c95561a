/*
 * The C library's functions at which a thread takes its turn. These stand in front of them, and are
 * weak because a program may have its own. Without --seed they only pass the call on.
 */
#include <dlfcn.h>
#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <threads.h>
#include <unistd.h>

#include "sim/token/signals.h"

#define INTERPOSES __attribute__((weak, visibility("default")))

typedef int thread_creator(pthread_t *handle, const pthread_attr_t *attributes,
                           void *(*function)(void *), void *argument);

struct start {
    struct sim_thread *thread;
    void *(*function)(void *);
    thrd_start_t c11_function;
    void *argument;
};

static int create_natively(pthread_t *handle, const pthread_attr_t *attributes,
                           void *(*function)(void *), void *argument)
{
#if defined(__i386__) && defined(__GLIBC__) /* dlsym would find the oldest, before glibc 2.36 */
    thread_creator *const create = dlvsym(RTLD_NEXT, "pthread_create", "GLIBC_2.1");
#else
    thread_creator *const create = dlsym(RTLD_NEXT, "pthread_create");
#endif
    return create ? create(handle, attributes, function, argument) : ENOSYS;
}

/* Nothing here may allocate before its turn: the first allocation picks the thread's arena. */
static void *start_in_turn(void *argument)
{
    const struct start start = *(const struct start *)argument;
    if (start.thread)
        sim_thread_begin(start.thread);
    else
        sim_token_quit();
    const bool has_turn = sim_token_enter();
    free(argument);
    if (has_turn)
        sim_token_leave();
    return start.function ? start.function(start.argument)
                          : (void *)(intptr_t)start.c11_function(start.argument);
}

/* Between sim_token_enter and sim_token_leave. */
static int create_in_turn(pthread_t *handle, const pthread_attr_t *attributes, struct start how)
{
    struct start *const start = malloc(sizeof *start);
    if (!start)
        return EAGAIN;
    sim_signals_unblock();
    how.thread = sim_thread_add();
    *start = how;
    const int error = create_natively(handle, attributes, start_in_turn, start);
    if (error) {
        free(start);
        if (how.thread)
            sim_thread_remove(how.thread);
    } else if (how.thread) {
        sim_scheduler_note_change(sim_scheduler);
        sim_token_step(how.thread->actor, SIM_STEP_ON);
    }
    return error;
}

static bool enter_from_program(void)
{
    return sim_token_is_in_program() && sim_token_enter();
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
INTERPOSES int pthread_create(pthread_t *handle, const pthread_attr_t *attributes,
                              void *(*function)(void *), void *argument)
{
    if (!enter_from_program())
        return create_natively(handle, attributes, function, argument);
    const int error = create_in_turn(handle, attributes,
                                     (struct start){.function = function, .argument = argument});
    sim_token_leave();
    return error;
}

INTERPOSES int thrd_create(thrd_t *handle, thrd_start_t function, void *argument)
{
    if (!enter_from_program()) {
        int (*const create)(thrd_t *, thrd_start_t, void *) = dlsym(RTLD_NEXT, "thrd_create");
        return create ? create(handle, function, argument) : thrd_error;
    }
    const int error = create_in_turn(
        (pthread_t *)handle, NULL, (struct start){.c11_function = function, .argument = argument});
    sim_token_leave();
    return error ? thrd_error : thrd_success;
}

INTERPOSES int sched_yield(void)
{
    if (!enter_from_program())
        return (int)syscall(SYS_sched_yield);
    sim_token_poll();
    sim_token_leave();
    return 0;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
