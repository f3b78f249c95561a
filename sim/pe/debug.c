#include "sim/pe/debug.h"

#include <sys/prctl.h>
#include <unistd.h>

#include "sim/pe/exit.h"
#include "sim/pe/hooks.h"
#include "sim/pe/self.h"
#include "sim/segment/launch.h"
#include "sim/util/proc.h"

enum {
    POLL_MICROSECONDS = 10000,
};

/* Without /proc there is no telling, and waiting for ever is worse. */
static bool is_traced(void)
{
    const struct sim_proc_status status = sim_proc_status(SIM_PROC_SELF);
    return status.tracer || !status.state;
}

static bool start(void)
{
    /* Under Yama only an ancestor may attach, which neither gdb nor `epimesh where` is. */
    if (sim_self.daemon_pid)
        prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY, 0, 0, 0);
    /* A debugger stops the process as it attaches, so it has set its breakpoints by now. */
    if (sim_self.assignment->options & SIM_OPTION_DEBUG) {
        while (!sim_self.core->was_debugged && !is_traced())
            usleep(POLL_MICROSECONDS);
        __atomic_store_n(&sim_self.core->was_debugged, 1, __ATOMIC_SEQ_CST);
    }
    return false;
}

const struct sim_tool sim_debug_tool = {.start = start};

__attribute__((noinline)) void sim_debug_reported(void)
{
    __asm__ volatile("");
}

void sim_debug_submit_report(int status)
{
    /* The daemon answers the request with this signal, which must not overtake the breakpoint. */
    sigset_t quit, before;
    sigemptyset(&quit);
    sigaddset(&quit, SIM_QUIT_SIGNAL);
    sigprocmask(SIG_BLOCK, &quit, &before);
    sim_request_abort(SIM_ABORT_REPORT, status);
    sim_debug_reported();
    sigprocmask(SIG_SETMASK, &before, NULL);
}
