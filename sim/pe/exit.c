#include "sim/pe/exit.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "sim/pe/call.h"
#include "sim/pe/hooks.h"
#include "sim/pe/self.h"
#include "sim/segment/launch.h"
#include "sim/util/atomic.h"

/* Weak, so null unless the program has that language's library. */
extern void *cxx_cout[] __asm__("_ZSt4cout") __attribute__((weak, visibility("default")));
extern void *cxx_flush(void *stream) __asm__("_ZNSo5flushEv")
    __attribute__((weak, visibility("default")));
extern void fortran_flush(const int32_t *unit) __asm__("_gfortran_flush_i4")
    __attribute__((weak, visibility("default")));

void sim_flush_streams(void)
{
    fflush(NULL);
    /* Without <iostream> in the program, cout is never constructed, and has no vtable. */
    if (cxx_cout && cxx_cout[0] && cxx_flush)
        cxx_flush(cxx_cout);
}

void sim_flush_all(void)
{
    sim_flush_streams();
    if (fortran_flush)
        fortran_flush(NULL);
}

static volatile sig_atomic_t last_status;

static void give_up(int signal)
{
    (void)signal;
    _exit(last_status);
}

static _Noreturn void flush_and_exit(int status)
{
    sim_flush_streams(); /* with no time limit, for a slow reader */
    last_status = status;
    signal(SIGALRM, give_up);
    alarm(1);
    sim_flush_all();
    _exit(status);
}

static uint32_t exit_begun;
static SIM_THREAD_LOCAL bool runs_exit;

void sim_await_global_exit(void)
{
    enum {
        HANDLERS_SECONDS = 2 /* not for ever: one of them may be joining this thread */
    };
    if (runs_exit || sim_self.forked || !sim_load(&exit_begun))
        return;
    for (unsigned left = HANDLERS_SECONDS; left > 0;)
        left = sleep(left);
    flush_and_exit(sim_self.core->abort_status);
}

void sim_exit_now(int status)
{
    sim_await_global_exit();
    flush_and_exit(status);
}

/* Flushing from within a flush would print its text twice. */
static bool stdout_is_in_use(void)
{
#ifdef __GLIBC__
    const struct {
        int word, depth;
    } *const lock = stdout->_lock;
    return lock && lock->depth > 0;
#else
    return false;
#endif
}

/* Not async-signal-safe, and it need not be: if it sticks, the daemon sends SIGKILL. */
static void quit(int signal)
{
    if (stdout_is_in_use())
        return;
    sim_flush_all();
    sim_hooks_before_exit();
    _exit(sim_self.core->abort_status ? sim_self.core->abort_status : 128 + signal);
}

void sim_exit_install_handler(void)
{
    const struct sigaction action = {.sa_handler = quit, .sa_flags = SA_RESTART};
    sigaction(SIM_QUIT_SIGNAL, &action, NULL);
}

void sim_request_abort(enum sim_abort_reason abort_reason, int status)
{
    sim_self.core->abort_status = status;
    sim_store(&sim_self.core->abort_reason, abort_reason);
    sim_replace(&sim_self.cores[0].cause, 0, sim_self.slot + 1);
    sim_self_notify();
}

void sim_global_exit(int status)
{
    const bool first = !sim_self.ending && sim_replace(&exit_begun, 0, 1);
    runs_exit |= first;
    sim_await_global_exit();
    sim_self_begin_exit(); /* its exit handlers may call the library */
    if (first) {
        sim_flush_streams(); /* exit closes Fortran's units */
        sim_request_abort(SIM_ABORT_GLOBAL_EXIT, status);
    }
    exit(status);
}
