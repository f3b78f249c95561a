#include "host/tools/report/tracee.h"

#include <errno.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/segment/profile_counters.h"

enum {
    STOP_PATIENCE_MS = 2000,
    NAP_NS = 1000 * 1000, /* in case another thread of ours takes the signal */
};

static sigset_t child_signal, mask_before;

/* Each stop of a tracee brings SIGCHLD, for which we can wait with a time limit. */
static void borrow_child_signal(void)
{
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    pthread_sigmask(SIG_BLOCK, &child_signal, &mask_before);
}

/* One of those that we took may have been for a child that ended. */
static void return_child_signal(void)
{
    const int saved = errno;
    raise(SIGCHLD);
    pthread_sigmask(SIG_SETMASK, &mask_before, NULL);
    errno = saved;
}

bool report_tracee_await(pid_t thread, int milliseconds, int *signal)
{
    const uint64_t began_ns = sim_counters_now_ns();
    for (;;) {
        siginfo_t info = {0};
        const int options = WSTOPPED | __WALL | (milliseconds == REPORT_FOR_EVER ? 0 : WNOHANG);
        if (waitid(P_PID, (id_t)thread, &info, options) != 0 && errno != EINTR)
            return false;
        if (info.si_pid) {
            *signal = info.si_status >> 8 ? 0 : info.si_status;
            return true;
        }
        const uint64_t waited_ns = sim_counters_now_ns() - began_ns;
        if ((int64_t)(waited_ns / 1000000) >= milliseconds) {
            errno = ETIMEDOUT;
            return false;
        }
        sigtimedwait(&child_signal, NULL, &(struct timespec){.tv_nsec = NAP_NS});
    }
}

/* libdw could attach by itself, but with SIGSTOP, and it would reap a core that dies meanwhile. */
bool report_tracee_stop(pid_t thread, int *signal_due)
{
    borrow_child_signal();
    if (ptrace(PTRACE_SEIZE, thread, NULL, NULL) == 0 &&
        ptrace(PTRACE_INTERRUPT, thread, NULL, NULL) == 0 &&
        report_tracee_await(thread, STOP_PATIENCE_MS, signal_due))
        return true;
    return_child_signal();
    return false;
}

void report_tracee_release(pid_t thread, int signal_due)
{
    ptrace(PTRACE_DETACH, thread, NULL, (long)signal_due);
    return_child_signal();
}

bool report_tracee_read(pid_t pid, uint64_t address, void *to, size_t bytes)
{
    const struct iovec local = {to, bytes}, remote = {(void *)(uintptr_t)address, bytes};
    return process_vm_readv(pid, &local, 1, &remote, 1, 0) == (ssize_t)bytes;
}
