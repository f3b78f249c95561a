#include "host/daemon/reaper.h"

#include <stdbool.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

static struct host_children *bucket_of(struct host_reaper *reaper, pid_t pid)
{
    return &reaper->buckets[pid % HOST_REAPER_BUCKETS];
}

pid_t host_reap(int *status)
{
    pid_t pid;
    while ((pid = waitpid(-1, status, WNOHANG | __WALL)) > 0 && WIFSTOPPED(*status)) {
        const bool is_for_signal = *status >> 16 == 0;
        ptrace(PTRACE_DETACH, pid, NULL, (long)(is_for_signal ? WSTOPSIG(*status) : 0));
    }
    return pid;
}

static void on_sigchld(uv_signal_t *handle, int number)
{
    (void)number;
    int status = 0;
    for (pid_t pid = 0; (pid = host_reap(&status)) > 0;) {
        struct host_child *child = LIST_FIRST(bucket_of(handle->data, pid));
        while (child && child->pid != pid)
            child = LIST_NEXT(child, link);
        if (child) {
            LIST_REMOVE(child, link);
            child->pid = 0;
            child->exited(child->owner, status);
        }
    }
}

void host_reaper_open(struct host_reaper *reaper, uv_loop_t *loop)
{
    *reaper = (struct host_reaper){0};
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    uv_signal_init(loop, &reaper->signal);
    reaper->signal.data = reaper;
    uv_signal_start(&reaper->signal, on_sigchld, SIGCHLD);

    /* A mask is inherited, and whoever started us may have blocked it. */
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}

void host_reaper_close(struct host_reaper *reaper)
{
    uv_close((uv_handle_t *)&reaper->signal, NULL);
}

void host_reaper_watch(struct host_reaper *reaper, struct host_child *child)
{
    LIST_INSERT_HEAD(bucket_of(reaper, child->pid), child, link);
}
