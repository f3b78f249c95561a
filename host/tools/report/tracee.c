#include "host/tools/report/tracee.h"

#include <errno.h>
#include <signal.h>
#include <stddef.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/tools/report/registers.h"
#include "host/util/process.h"
#include "sim/util/clock.h"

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

bool report_tracee_is_wanted(void)
{
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, HOST_TRACER_SIGNAL) == 1;
}

static bool await_stop(pid_t thread, int milliseconds, bool gives_way, int *signal)
{
    const uint64_t began_ns = sim_now_ns();
    for (;;) {
        siginfo_t info = {0};
        const int options = WSTOPPED | __WALL | (milliseconds == REPORT_FOR_EVER ? 0 : WNOHANG);
        if (waitid(P_PID, (id_t)thread, &info, options) != 0 && errno != EINTR)
            return false;
        if (info.si_pid) {
            *signal = info.si_status >> 8 ? 0 : info.si_status;
            return true;
        }
        const uint64_t waited_ns = sim_now_ns() - began_ns;
        if ((int64_t)(waited_ns / 1000000) >= milliseconds ||
            (gives_way && report_tracee_is_wanted())) {
            errno = ETIMEDOUT;
            return false;
        }
        sigtimedwait(&child_signal, NULL, &(struct timespec){.tv_nsec = NAP_NS});
    }
}

bool report_tracee_await(pid_t thread, int milliseconds, int *signal)
{
    return await_stop(thread, milliseconds, true, signal);
}

/*
 * A stop makes calls such as epoll_wait fail with EINTR. This has the kernel make the call again,
 * unless a handler runs first. Only `close` has done its work when it fails so.
 */
static void restart_interrupted_call(pid_t thread)
{
#ifdef __x86_64__
    enum {
        RESTART_UNLESS_HANDLED = 514, /* the kernel's ERESTARTNOHAND */
        I386_CLOSE = 6,
    };
    struct user_regs_struct r;
    if (ptrace(PTRACE_GETREGS, thread, NULL, &r) != 0 || (int32_t)r.orig_rax < 0 ||
        (int64_t)r.rax != -EINTR ||
        r.orig_rax == (r.cs == REPORT_I386_CODE_SEGMENT ? I386_CLOSE : SYS_close))
        return;
    ptrace(PTRACE_POKEUSER, thread, offsetof(struct user, regs.rax), -(long)RESTART_UNLESS_HANDLED);
#else
    (void)thread;
#endif
}

/*
 * libdw could attach by itself, but with SIGSTOP, and it would reap a core that dies meanwhile.
 * A child that is asked to let go still waits for this stop, to repair the call that it cut short.
 */
bool report_tracee_stop(pid_t thread, int *signal_due)
{
    host_process_untraced(thread);
    borrow_child_signal();
    if (ptrace(PTRACE_SEIZE, thread, NULL, NULL) == 0 &&
        ptrace(PTRACE_INTERRUPT, thread, NULL, NULL) == 0 &&
        await_stop(thread, STOP_PATIENCE_MS, false, signal_due)) {
        restart_interrupted_call(thread);
        return true;
    }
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
