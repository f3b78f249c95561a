#include "host/daemon/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/daemon/descriptors.h"
#include "host/util/util.h"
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

/* 0 if the file can be executed, else the errno that says why not. */
static int check_executable(const char *path)
{
    struct stat file;
    if (stat(path, &file) < 0)
        return errno;
    if (S_ISDIR(file.st_mode))
        return EISDIR;
    return access(path, X_OK) < 0 ? errno : 0;
}

static int search_path(const char *name, char **path)
{
    const char *rest = getenv("PATH");
    int cause = ENOENT;
    for (rest = rest ? rest : "/usr/local/bin:/usr/bin:/bin";; rest++) {
        const int length = (int)strcspn(rest, ":");
        *path = length ? host_format("%.*s/%s", length, rest, name) : host_format("./%s", name);
        const int found = check_executable(*path);
        if (found == 0)
            return 0;
        if (found == EACCES && access(*path, F_OK) == 0)
            cause = found;
        free(*path);
        rest += length;
        if (*rest == '\0')
            break;
    }
    /* Other launchers run a program of the current directory by its bare name. */
    *path = host_format("./%s", name);
    const int found = *name ? check_executable(*path) : ENOENT;
    return found == ENOENT ? cause : found;
}

int host_find_program(const char *name, char **path, char error[SIM_ERROR_BYTES])
{
    int cause = 0;
    if (strchr(name, '/')) {
        *path = host_format("%s", name);
        cause = check_executable(name);
    } else {
        cause = search_path(name, path);
    }
    if (cause == 0)
        return 0;
    free(*path);
    *path = NULL;
    return host_explain_spawn(name, cause, error);
}

/* The file is there, so what is missing is the program that its first line names. */
static void explain_interpreter(const char *path, char error[SIM_ERROR_BYTES])
{
    const struct sim_string script = host_read_start(open(path, O_RDONLY | O_CLOEXEC));
    const char *name = script.text + 2 + strspn(script.text + 2, " \t");
    const int length = (int)strcspn(name, " \t\r\n");
    if (strncmp(script.text, "#!", 2) != 0)
        host_fail(error, "cannot execute %s: its interpreter is missing", path);
    else if (name[length] == '\r')
        host_fail(error,
                  "cannot execute %s: it has Windows line ends (CRLF), which spoil its #! line; "
                  "convert it with dos2unix",
                  path);
    else
        host_fail(error, "cannot execute %s: its interpreter is missing: %.*s", path, length, name);
}

int host_explain_spawn(const char *path, int cause, char error[SIM_ERROR_BYTES])
{
    switch (cause) {
    case ENOENT:
    case ENOTDIR:
        if (access(path, F_OK) == 0) {
            explain_interpreter(path, error);
            return SIM_EXIT_CANNOT_EXECUTE;
        }
        host_fail(error, "program not found: %s", path);
        return SIM_EXIT_NOT_FOUND;
    case EAGAIN:
        host_fail(error, "cannot start another process: too many already (see ulimit -u)");
        return SIM_EXIT_FAILURE;
    case EMFILE:
    case ENFILE:
        host_fail(error, "cannot start another process: out of file descriptors (see ulimit -n)");
        return SIM_EXIT_FAILURE;
    case ENOMEM:
        host_fail(error, "cannot start another process: out of memory");
        return SIM_EXIT_FAILURE;
    default:
        host_fail(error, "cannot execute %s: %s", path, strerror(cause));
        return SIM_EXIT_CANNOT_EXECUTE;
    }
}
