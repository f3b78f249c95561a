/*
 * The C library's functions at which a thread takes its turn, or might block the trap. These stand
 * in front of them, and are weak because a program may have its own. Without --seed they only pass
 * the call on.
 */
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <threads.h>
#include <unistd.h>

#include "sim/token/signals.h"
#include "sim/util/attributes.h"

typedef int thread_creator(pthread_t *handle, const pthread_attr_t *attributes,
                           void *(*function)(void *), void *argument);

typedef int action_setter(int number, const struct sigaction *action, struct sigaction *before);

/* In a static program, where dlsym finds nothing. timer_create brings these in. */
thread_creator static_pthread_create __asm__("__pthread_create")
    __attribute__((weak, visibility("default")));
#ifndef __GLIBC__ /* where it does not, but the shared library has that name too */
__attribute__((weak))
#endif
action_setter static_sigaction __asm__("__sigaction") __attribute__((visibility("default")));

struct start {
    struct sim_thread *thread;
    void *(*function)(void *);
    thrd_start_t c11_function;
    void *argument;
};

static struct {
    thread_creator *pthread_create;
    int (*thrd_create)(thrd_t *handle, thrd_start_t function, void *argument);
    int (*pthread_sigmask)(int how, const sigset_t *set, sigset_t *before);
    action_setter *sigaction;
} next;

/*
 * Only once, and early: dlsym forgets the program's dlerror, is not for a signal's handler, and
 * waits for a thread in dlopen, which may be waiting for this one. Other constructors may be first.
 */
__attribute__((constructor)) void sim_token_find_libc(void)
{
    if (next.pthread_create)
        return;
    next.thrd_create = dlsym(RTLD_NEXT, "thrd_create");
    next.pthread_sigmask = dlsym(RTLD_NEXT, "pthread_sigmask");
    next.sigaction = dlsym(RTLD_NEXT, "sigaction");
#if defined(__i386__) && defined(__GLIBC__) /* dlsym would find the oldest, before glibc 2.36 */
    next.pthread_create = dlvsym(RTLD_NEXT, "pthread_create", "GLIBC_2.1");
#else
    next.pthread_create = dlsym(RTLD_NEXT, "pthread_create");
#endif
    if (!next.pthread_create) {
        dlerror();
        next.sigaction = static_sigaction;
        next.pthread_create = static_pthread_create;
    }
}

static int create_natively(pthread_t *handle, const pthread_attr_t *attributes,
                           void *(*function)(void *), void *argument)
{
    sim_token_find_libc();
    return next.pthread_create ? next.pthread_create(handle, attributes, function, argument)
                               : ENOSYS;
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

static bool enter_to_create(void)
{
    if (!sim_token_is_in_program())
        return false;
    if (!sim_signals_are_deferred())
        return sim_token_enter();
    sim_token_warn("has threads under ThreadSanitizer");
    return false;
}

/* A poll point would kill a thread that has blocked its trap. */
static int set_mask(int how, const sigset_t *set, sigset_t *before)
{
    sigset_t others;
    if (set && how != SIG_UNBLOCK && sim_token_is_in_program()) {
        others = *set;
        sigdelset(&others, SIGTRAP);
        set = &others;
    }
    sim_token_find_libc();
    if (next.pthread_sigmask)
        return next.pthread_sigmask(how, set, before);
    return syscall(SYS_rt_sigprocmask, how, set, before, _NSIG / CHAR_BIT) == 0 ? 0 : errno;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
SIM_INTERPOSES int pthread_create(pthread_t *handle, const pthread_attr_t *attributes,
                                  void *(*function)(void *), void *argument)
{
    if (!enter_to_create())
        return create_natively(handle, attributes, function, argument);
    const int error = create_in_turn(handle, attributes,
                                     (struct start){.function = function, .argument = argument});
    sim_token_leave();
    return error;
}

SIM_INTERPOSES int thrd_create(thrd_t *handle, thrd_start_t function, void *argument)
{
    if (!enter_to_create()) {
        sim_token_find_libc();
        if (next.thrd_create)
            return next.thrd_create(handle, function, argument);
        void *(*const same)(void *) = (void *(*)(void *))(void (*)(void))function; /* as in glibc */
        return create_natively((pthread_t *)handle, NULL, same, argument) ? thrd_error
                                                                          : thrd_success;
    }
    const int error = create_in_turn(
        (pthread_t *)handle, NULL, (struct start){.c11_function = function, .argument = argument});
    sim_token_leave();
    return error ? thrd_error : thrd_success;
}

SIM_INTERPOSES int sched_yield(void)
{
    if (!sim_token_is_in_program() || sim_thread_exits_alone() || !sim_token_enter())
        return (int)syscall(SYS_sched_yield);
    sim_token_poll();
    sim_token_leave();
    return 0;
}

SIM_INTERPOSES void thrd_yield(void)
{
    sched_yield();
}

SIM_INTERPOSES int pthread_sigmask(int how, const sigset_t *restrict set, sigset_t *restrict before)
{
    return set_mask(how, set, before);
}

SIM_INTERPOSES int sigprocmask(int how, const sigset_t *restrict set, sigset_t *restrict before)
{
    const int error = set_mask(how, set, before);
    if (error)
        errno = error;
    return error ? -1 : 0;
}

/* A handler may come to a poll point too, so it must not block the trap. */
SIM_INTERPOSES int sigaction(int number, const struct sigaction *restrict action,
                             struct sigaction *restrict before)
{
    struct sigaction unmasked;
    if (action && sim_token_takes_turns()) {
        unmasked = *action;
        sigdelset(&unmasked.sa_mask, SIGTRAP);
        action = &unmasked;
    }
    sim_token_find_libc();
    return next.sigaction(number, action, before);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
