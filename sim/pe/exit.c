#include "sim/pe/exit.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/single_threaded.h>
#include <unistd.h>

#include "sim/pe/call.h"
#include "sim/pe/hooks.h"
#include "sim/pe/parking.h"
#include "sim/pe/self.h"
#include "sim/segment/launch.h"
#include "sim/util/atomic.h"

static volatile sig_atomic_t fatal_signal; /* that the daemon has held back until the flush */

static _Noreturn void leave(void)
{
    sim_hooks_before_exit();
    const int number = fatal_signal;
    if (number) {
        sigset_t set;
        sigemptyset(&set);
        sigaddset(&set, number);
        pthread_sigmask(SIG_UNBLOCK, &set, NULL);
        kill(0, number);
    }
    const int status = sim_self.core->abort_status;
    _exit(status ? status : 128 + (number ? number : SIM_QUIT_SIGNAL));
}

static void on_quit(int signal, siginfo_t *info, void *interrupted)
{
    (void)signal;
    const ucontext_t *const context = interrupted;
    const int saved = errno, number = info->si_code == SI_QUEUE ? info->si_value.sival_int : 0;
    if (number && sigismember(&context->uc_sigmask, number) == 1) {
        kill(0, number); /* not fatal after all: /proc does not show that sigwait has it blocked */
    } else {
        if (number)
            fatal_signal = number;
        if (sim_parking_on_signal(context))
            leave();
    }
    errno = saved;
}

void sim_exit_install_handler(void)
{
    struct sigaction action = {.sa_sigaction = on_quit, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigfillset(&action.sa_mask);
    sigaction(SIM_QUIT_SIGNAL, &action, NULL);
}

void sim_flush_all(void)
{
    sim_exit_install_handler();
    sim_park_and_flush();
}

void sim_exit_if_asked(void)
{
    sigset_t pending;
    if (sigpending(&pending) == 0 && sigismember(&pending, SIM_QUIT_SIGNAL) == 1) {
        sim_flush_all();
        leave();
    }
}

static _Noreturn void flush_and_exit(int status)
{
    if (!sim_self.forked) /* whose buffers are copies of its parent's */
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
        sim_flush_streams(); /* in case a handler never returns */
        sim_request_abort(SIM_ABORT_GLOBAL_EXIT, status);
    }
    exit(status);
}

/* exit leaves out C++ streams that are not static, and flushes C's while other threads write. */
static void finish_global_exit(int status, void *unused)
{
    (void)unused;
    sim_flush_all();
    if (!__libc_single_threaded) /* the rest of exit could wait for a parked thread's lock */
        _exit(status);
}

/* A handler that a destructor registers runs after all of them, which may need their threads. */
__attribute__((destructor)) static void register_last_handler(void)
{
    if (sim_self.life != SIM_LIFE_EXITING)
        return;
#ifdef __GLIBC__
    on_exit(finish_global_exit, NULL);
#else /* musl runs no such handler, but it has run the program's destructors by now */
    finish_global_exit(sim_self.core->abort_status, NULL);
#endif
}
