#include "host/daemon/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/daemon/descriptors.h"
#include "sim/segment/launch.h"

enum {
    CHILD_STACK_BYTES = 64 * 1024,
    THREAD_STACK_BYTES = 256 * 1024,
};

/* A child never returns from its frames, so ASan's marks on them would stay on our stack. */
#define IN_CHILD __attribute__((no_sanitize_address))

/* The child runs in the daemon's memory until it executes the program. */
struct handover {
    const struct host_spawn *spawn;
    pid_t daemon;
    sigset_t mask;
    volatile int error;
};

IN_CHILD static void reset_caught_signals(void)
{
    for (int number = 1; number < SIGRTMIN; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_DFL &&
            action.sa_handler != SIG_IGN)
            signal(number, SIG_DFL);
    }
}

static int highest_descriptor(const struct host_spawn *spawn)
{
    int highest = spawn->lifeline;
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        highest = spawn->stdio[fd] > highest ? spawn->stdio[fd] : highest;
    for (size_t i = 0; i < spawn->inherited_count; i++)
        highest = spawn->inherited[i] > highest ? spawn->inherited[i] : highest;
    return highest;
}

IN_CHILD static bool prepare_child(const struct handover *handover)
{
    const struct host_spawn *spawn = handover->spawn;
    if (host_descriptors_are_many() && !host_unshare_descriptors(highest_descriptor(spawn)))
        return false;
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (spawn->stdio[fd] != fd && dup2(spawn->stdio[fd], fd) < 0)
            return false;
    for (size_t i = 0; i < spawn->inherited_count; i++)
        fcntl(spawn->inherited[i], F_SETFD, 0);
    if (spawn->lifeline >= 0)
        sim_core_isolate(spawn->lifeline);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != handover->daemon || (spawn->directory && chdir(spawn->directory) < 0))
        return false;
    host_restore_descriptor_limit();
    reset_caught_signals();
    sigprocmask(SIG_SETMASK, &handover->mask, NULL);
    return true;
}

IN_CHILD static int exec_in_child(void *argument)
{
    struct handover *handover = argument;
    if (prepare_child(handover))
        execve(handover->spawn->path, handover->spawn->argv, handover->spawn->environment);
    handover->error = errno;
    return SIM_EXIT_CANNOT_EXECUTE;
}

/* posix_spawn cannot tie a child to its parent's life, and fork would copy the page tables. */
pid_t host_spawn(const struct host_spawn *spawn)
{
    struct handover handover = {.spawn = spawn, .daemon = getpid()};
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &handover.mask);
    _Alignas(16) char stack[CHILD_STACK_BYTES];
    const int flags = CLONE_VM | CLONE_VFORK | (host_descriptors_are_many() ? CLONE_FILES : 0);
    const pid_t pid = clone(exec_in_child, stack + sizeof stack, flags | SIGCHLD, &handover);
    const int error = pid < 0 ? errno : handover.error;
    if (pid > 0 && error)
        waitpid(pid, NULL, 0);
    pthread_sigmask(SIG_SETMASK, &handover.mask, NULL);
    errno = error;
    return error ? -1 : pid;
}

bool host_start_quiet_thread(pthread_t *thread, void *(*run)(void *argument), void *argument)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int error = pthread_create(thread, &attributes, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return error == 0;
}
