#include "sim/token/signals.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sim/util/clock.h"
#include "sim/util/cpu.h"

#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid
#endif

enum {
    TICK_NS = 1000 * 1000 /* or the kernel's own tick, if that is longer */
};

/* One that the stand-ins for --race and --chip do not have. */
void tsan_mutex_create(void *mutex, unsigned flags) __asm__("__tsan_mutex_create")
    __attribute__((weak, visibility("default")));

void (*sim_signals_on_tick)(ucontext_t *context, uint64_t absent_us);

uint64_t sim_thread_cpu_us(const struct sim_thread *thread)
{
    return sim_clock_ns(thread->cpu_clock) / 1000;
}

static void tick(const struct sim_thread *thread, ucontext_t *context)
{
    static SIM_THREAD_LOCAL uint32_t crossings;
    static SIM_THREAD_LOCAL uint64_t left_at_us;
    if (!sim_token_is_in_program() || !sim_token_is_held_by(thread))
        return;
    const uint64_t now_us = sim_thread_cpu_us(thread);
    if (crossings != thread->crossings)
        left_at_us = now_us;
    crossings = thread->crossings;
    if (sim_signals_on_tick)
        sim_signals_on_tick(context, now_us - left_at_us);
}

/* The kernel starts an untimed call again by itself, but would fail a timed one with EINTR. */
static void park(struct sim_thread *thread, ucontext_t *context)
{
    const struct sim_futex_call call = thread->found_in;
    __atomic_store_n(&thread->found_in.word, NULL, __ATOMIC_RELEASE);
    sim_signals_admit(context);
    if (!sim_cpu_restart_call(context, call.resumes_at, SYS_futex) || !sim_token_enter())
        return;
    sim_signals_unblock();
    sim_thread_park(&call);
    sim_token_leave();
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    (void)number;
    const int saved = errno;
    struct sim_thread *const thread = sim_scheduler ? sim_this_thread : NULL;
    if (thread && __atomic_load_n(&thread->found_in.word, __ATOMIC_ACQUIRE))
        park(thread, context);
    else if (thread && info->si_code == SI_TIMER)
        tick(thread, context);
    errno = saved;
}

bool sim_signals_are_deferred(void)
{
    return tsan_mutex_create != NULL;
}

sigset_t sim_signals_held_back(void)
{
    static const int faults[] = {SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
    sigset_t mask;
    sigfillset(&mask);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&mask, faults[i]);
    return mask;
}

void sim_signals_admit(const ucontext_t *context)
{
    sigset_t mask = context->uc_sigmask;
    sigaddset(&mask, SIM_TOKEN_SIGNAL);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

void sim_signals_install(void)
{
    if (sim_signals_are_deferred())
        return;
    const struct sigaction action = {.sa_sigaction = on_signal,
                                     .sa_mask = sim_signals_held_back(),
                                     .sa_flags = SA_SIGINFO | SA_RESTART};
    sigaction(SIM_TOKEN_SIGNAL, &action, NULL);
}

void sim_signals_unblock(void)
{
    sigset_t ours;
    sigemptyset(&ours);
    sigaddset(&ours, SIM_TOKEN_SIGNAL);
    sigaddset(&ours, SIGTRAP);
    pthread_sigmask(SIG_UNBLOCK, &ours, NULL);
}

/* Without a timer the thread still takes turns, and the watchdog ends its loops. */
void sim_signals_start_ticks(struct sim_thread *thread)
{
    if (sim_signals_are_deferred())
        return;
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIM_TOKEN_SIGNAL};
    event.sigev_notify_thread_id = thread->id;
    const struct itimerspec often = {{0, TICK_NS}, {0, TICK_NS}};
    sim_signals_unblock();
    thread->has_timer = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &thread->timer) == 0;
    if (thread->has_timer)
        timer_settime(thread->timer, 0, &often, NULL);
}

void sim_signals_stop_ticks(struct sim_thread *thread)
{
    if (thread->has_timer)
        timer_delete(thread->timer);
    thread->has_timer = false;
}

bool sim_signals_park(struct sim_thread *thread, const struct sim_futex_call *call)
{
    struct sigaction action;
    if (sigaction(SIM_TOKEN_SIGNAL, NULL, &action) != 0 || action.sa_sigaction != on_signal)
        return false;
    thread->found_in.value = call->value;
    thread->found_in.is_timed = call->is_timed;
    thread->found_in.resumes_at = call->resumes_at;
    __atomic_store_n(&thread->found_in.word, call->word, __ATOMIC_RELEASE);
    return tgkill(getpid(), thread->id, SIM_TOKEN_SIGNAL) == 0;
}
