#include "sim/pe/parking.h"

#include <pthread.h>
#include <setjmp.h>
#include <sys/single_threaded.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "sim/pe/call.h"
#include "sim/pe/hooks.h"
#include "sim/pe/streams.h"
#include "sim/segment/launch.h"
#include "sim/util/atomic.h"
#include "sim/util/proc.h"
#include "sim/util/safe_point.h"

enum {
    ROUND_US = 1000,
    MOST_ROUNDS = 300,
    QUIET_ROUNDS = 2, /* a thread that was seen asleep may be woken by one that is seen later */
    LOCK_PATIENCE_US = 2000,
};

static uint32_t leader;    /* its thread id */
static uint32_t unsettled; /* threads that have had the signal, but not at a safe point */
static uint32_t leader_sought;
static sigjmp_buf *volatile escape;

static SIM_THREAD_LOCAL struct {
    struct sim_looks looks;
    int timer;
    bool has_timer, is_unsettled;
} this_thread;

/* By system calls, which a signal handler may make. If they fail, the daemon repeats the signal. */
static void signal_self_after(uint32_t microseconds, bool repeatedly)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIM_QUIT_SIGNAL};
    event._sigev_un._tid = gettid();
    if (!this_thread.has_timer)
        this_thread.has_timer =
            syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &this_thread.timer) == 0;
    const long nanoseconds = (long)microseconds * 1000;
    const long period_then_delay[4] = {0, repeatedly ? nanoseconds : 0, 0, nanoseconds};
    if (this_thread.has_timer)
        syscall(SYS_timer_settime, this_thread.timer, 0, period_then_delay, NULL);
}

static bool is_asleep(char state)
{
    return state == 'S' || state == 'Z' || state == '\0';
}

struct round {
    bool all, signalled;
};

static void signal_other(int thread, void *context)
{
    struct round *const round = context;
    const struct sim_proc_status status = sim_proc_status(thread);
    if (thread == gettid() || (!round->all && is_asleep(status.state)))
        return;
    if (!(status.pending_for_thread & sim_signal_bit(SIM_QUIT_SIGNAL)))
        tgkill(getpid(), thread, SIM_QUIT_SIGNAL);
    round->signalled = true;
}

/* Signals the other threads: all, or those that are awake. Returns whether it found none such. */
static bool signal_others(bool all)
{
    struct round round = {.all = all};
    return sim_proc_list(SIM_PROC_SELF, "task", signal_other, &round) && !round.signalled;
}

/* A thread that blocks the signal cannot be parked, and counts as parked while it sleeps. */
static bool park_others(void)
{
    if (__libc_single_threaded || signal_others(true))
        return true;
    for (int round = 0, quiet = 0; round < MOST_ROUNDS; round++) {
        usleep(ROUND_US);
        quiet = signal_others(false) && sim_load(&unsettled) == 0 ? quiet + 1 : 0;
        if (quiet == QUIET_ROUNDS)
            return true;
    }
    return false;
}

/* A lock that a step waits for is a parked thread's, or this one's, and will never be free. */
static void attempt(void (*step)(void *argument), void *argument)
{
    sigjmp_buf place;
    if (sigsetjmp(place, true) == 0) {
        escape = &place;
        step(argument);
    }
    escape = NULL;
}

static void set_unsettled(bool is_unsettled)
{
    if (this_thread.is_unsettled != is_unsettled)
        sim_add(&unsettled, is_unsettled ? 1 : UINT32_MAX);
    this_thread.is_unsettled = is_unsettled;
}

static bool take_lead(void)
{
    return sim_replace(&leader, 0, (uint32_t)gettid());
}

void sim_park_and_flush(void)
{
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL); /* or the first write could end it */
    sigset_t blocked; /* SIGPIPE too: a reader that has gone must not cost the files their data */
    sigfillset(&blocked);
    pthread_sigmask(SIG_SETMASK, &blocked, NULL);
    sim_hooks_quit();
    set_unsettled(false);
    if (!take_lead())
        for (;;)
            pause();
    const bool alone = park_others();
    sigdelset(&blocked, SIM_QUIT_SIGNAL);
    pthread_sigmask(SIG_SETMASK, &blocked, NULL);
    signal_self_after(LOCK_PATIENCE_US, true);
    sim_flush_last(alone, attempt);
    signal_self_after(0, false);
}

bool sim_parking_on_signal(const ucontext_t *context)
{
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    if (sim_load(&leader) == (uint32_t)gettid()) {
        if (escape && sim_interrupted_in_futex(context))
            siglongjmp(*escape, 1);
        return false;
    }
    const enum sim_safety safety = sim_safe_point_look(&this_thread.looks, context);
    if (safety == SIM_SAFE_NOW) {
        sim_park_and_flush();
        return true;
    }
    if (safety == SIM_SAFE_NEVER) /* its files keep what has been written to them so far */
        return take_lead();
    if (!__libc_single_threaded && !sim_load(&leader) && sim_replace(&leader_sought, 0, 1))
        signal_others(true); /* one of them may be able to lead */
    set_unsettled(true);
    signal_self_after(this_thread.looks.wait_us, false);
    return false;
}
