#include "host/tools/report/tracee.h"

#include <errno.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/segment/profile_counters.h"

enum {
    STOP_PATIENCE_MS = 2000,
    EAGER_NS = 50 * 1000, /* a short call is over sooner than the shortest nap */
    NAP_US = 100,
};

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
        if (waited_ns > EAGER_NS)
            usleep(NAP_US);
    }
}

/* libdw could attach by itself, but with SIGSTOP, and it would reap a core that dies meanwhile. */
bool report_tracee_stop(pid_t thread, int *signal_due)
{
    return ptrace(PTRACE_SEIZE, thread, NULL, NULL) == 0 &&
           ptrace(PTRACE_INTERRUPT, thread, NULL, NULL) == 0 &&
           report_tracee_await(thread, STOP_PATIENCE_MS, signal_due);
}

void report_tracee_release(pid_t thread, int signal_due)
{
    ptrace(PTRACE_DETACH, thread, NULL, (long)signal_due);
}

bool report_tracee_read(pid_t pid, uint64_t address, void *to, size_t bytes)
{
    const struct iovec local = {to, bytes}, remote = {(void *)(uintptr_t)address, bytes};
    return process_vm_readv(pid, &local, 1, &remote, 1, 0) == (ssize_t)bytes;
}
