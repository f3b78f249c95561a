#include "sim/chip/tick.h"

#include <errno.h>
#include <sched.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

#include "sim/chip/exact.h"
#include "sim/chip/polling.h"
#include "sim/chip/progress.h"
#include "sim/chip/together.h"
#include "sim/pe/report.h"
#include "sim/util/atomic.h"
#include "sim/util/cpu.h"
#include "sim/util/proc.h"
#include "sim/util/size.h"

enum {
    TICK_US = 100,
    SPINNING_TICK_US = 30,
    YIELDING_TICK_US = 400, /* for a core that yields by itself */
    RESUME_FLAG = 1 << 16,
    SLOWEST_TICK_US = 50000,
    DEBUGGED_TICK_US = 500000, /* any faster, and single steps would never get anywhere */
    DEBUGGER_CHECK_US = 20000,
    REMEMBERED_STATES = 16,
    TICKS_BEFORE_NAPS = 32,
    NAP_US_PER_TICK = 4,
    LONGEST_NAP_US = 1000,
    LONGEST_SLICE_CYCLES = 3000 * SIM_CHIP_MEGAHERTZ,
};

static timer_t timer;
static bool started, debugged;
static volatile sig_atomic_t is_yielding;
static uint64_t slice_ends;
static size_t sleeping_us; /* the last interval, while the program sleeps */

const sigset_t *sim_tick_signals(void)
{
    static sigset_t signals;
    sigaddset(&signals, SIM_INTERRUPT_SIGNAL);
    return &signals;
}

static struct timespec duration(size_t microseconds)
{
    return (struct timespec){.tv_nsec = (long)microseconds * 1000};
}

static bool is_debugged(void)
{
    static uint64_t next_check;
    const uint64_t now = sim_cycles_now();
    if (now < next_check && !debugged)
        return false;
    next_check = now + (uint64_t)DEBUGGER_CHECK_US * SIM_CHIP_MEGAHERTZ;
    debugged = sim_proc_status(SIM_PROC_SELF).tracer != 0;
    if (debugged)
        sim_together_end();
    return debugged;
}

bool sim_tick_is_debugged(void)
{
    return debugged;
}

static void arm(size_t microseconds)
{
    const struct itimerspec once = {.it_value =
                                        duration(is_debugged() ? DEBUGGED_TICK_US : microseconds)};
    timer_settime(timer, 0, &once, NULL);
}

void sim_tick_start(void)
{
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIM_INTERRUPT_SIGNAL};
    if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0)
        sim_fail(SIM_EXIT_FAILURE, "cannot create a core's timer: %s (see ulimit -i)",
                 strerror(errno));
    prctl(PR_SET_TIMERSLACK, 1000); /* nanoseconds: programs wait for a few hundred cycles */
    started = true;
    is_debugged();
    sim_polling_start();
    arm(TICK_US);
}

static uint32_t mix(uint32_t hash, const void *words, size_t bytes)
{
    for (size_t at = 0; at < bytes; at += sizeof hash)
        hash = (hash ^ (uint32_t)sim_load_scalar((const char *)words + at, sizeof hash)) *
                   0x9e3779b1U +
               (hash >> 15);
    return hash;
}

uint32_t sim_tick_state(const ucontext_t *context)
{
    const greg_t *const general = context->uc_mcontext.gregs;
    uint32_t state = mix(1, &general[REG_EDI], (REG_EAX + 1 - REG_EDI) * sizeof *general);
    if (context->uc_mcontext.fpregs)
        state = mix(state, (const char *)context->uc_mcontext.fpregs + SIM_CPU_VECTORS_AT,
                    SIM_CPU_VECTOR_BYTES);
    const uintptr_t stack = (uintptr_t)general[REG_ESP];
    if (stack >= SIM_STACK_AT && stack < SIM_STACK_END) /* a count may lie above a large array */
        state +=
            sim_progress_sum((const void *)stack, size_min(SIM_SRAM_BYTES, SIM_STACK_END - stack));
    return state;
}

/* A spin loop repeats a few states, so a repeat suggests one. */
static bool is_spinning(const ucontext_t *context)
{
    static uint32_t states[REMEMBERED_STATES];
    static size_t oldest;
    const uint32_t state = sim_tick_state(context);
    for (size_t i = 0; i < REMEMBERED_STATES; i++)
        if (states[i] == state)
            return true;
    states[oldest++ % REMEMBERED_STATES] = state;
    return false;
}

/*
 * A polling loop with a counter looks like work, so a working core yields too. On a busy machine a
 * yield loses the CPU for a long time, so the next time slice is made longer in proportion.
 */
static void end_time_slice(void)
{
    const uint64_t before = sim_cycles_now();
    sched_yield();
    const uint64_t after = sim_cycles_now();
    const uint64_t share = (after - before) / (uint32_t)sim_self.pes;
    slice_ends = after + (share < LONGEST_SLICE_CYCLES ? share : LONGEST_SLICE_CYCLES);
}

/*
 * In a virtual machine, returning from a tick can take longer than the wait for the next. The CPU
 * clears its resume flag after each instruction, so one that we set shows whether any has run.
 */
static bool has_run_since_last_tick(ucontext_t *context)
{
    greg_t *const flags = &context->uc_mcontext.gregs[REG_EFL];
    if (is_debugged()) /* the flag would skip a hardware breakpoint */
        return true;
    const bool has_run = !(*flags & RESUME_FLAG);
    *flags |= RESUME_FLAG;
    return has_run;
}

void sim_tick_yield(void)
{
    is_yielding = true;
    sched_yield();
    is_yielding = false;
}

void sim_tick_share_cpu(ucontext_t *context)
{
    static size_t spinning_ticks, stalled_ticks;
    if (is_yielding) {
        is_yielding = false; /* an interrupt's handler may run next, and spin */
        arm(YIELDING_TICK_US);
        return;
    }
    stalled_ticks = has_run_since_last_tick(context) ? 0 : stalled_ticks + 1;
    if (stalled_ticks > 0) {
        arm(size_min(stalled_ticks * TICK_US, LONGEST_NAP_US));
        return;
    }
    const size_t yielding_ticks = sim_polling_tick();
    spinning_ticks =
        (yielding_ticks ? yielding_ticks > 1 : is_spinning(context)) ? spinning_ticks + 1 : 0;
    sleeping_us = 0;
    const bool is_asked = sim_progress_tick(spinning_ticks > 0);
    if (yielding_ticks) {
        arm(is_asked ? SPINNING_TICK_US : YIELDING_TICK_US);
        return;
    }
    /* A spinning core that has been asked keeps its CPU: its answer is only a few ticks away. */
    if (spinning_ticks > TICKS_BEFORE_NAPS && !is_asked) {
        const struct timespec nap =
            duration(size_min(spinning_ticks, LONGEST_NAP_US / NAP_US_PER_TICK) * NAP_US_PER_TICK);
        sigtimedwait(sim_tick_signals(), NULL, &nap); /* the caller serves whatever ends it */
    } else if (spinning_ticks > 0 ? !is_asked : sim_cycles_now() >= slice_ends) {
        end_time_slice();
    }
    arm(spinning_ticks > 0 ? SPINNING_TICK_US : TICK_US);
}

void sim_tick_slow_down(uint64_t alarm)
{
    sleeping_us = size_min(size_max(2 * sleeping_us, 4 * TICK_US), SLOWEST_TICK_US);
    const uint64_t now = sim_cycles_now();
    const size_t left = alarm > now ? (size_t)((alarm - now) / SIM_CHIP_MEGAHERTZ) : 0;
    arm(alarm ? size_min(sleeping_us, left + TICK_US) : sleeping_us);
}

void sim_tick_resume(void)
{
    if (started && (sleeping_us || (debugged && !is_debugged()))) {
        sleeping_us = 0;
        arm(TICK_US);
    }
}
