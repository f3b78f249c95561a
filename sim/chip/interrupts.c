/*
 * One signal brings both the interrupts that others raise and the ticks of the core's own clock.
 * Handlers run inside it, lowest number first, and only a lower number interrupts one.
 */
#include "sim/chip/interrupts.h"

#include <errno.h>

#include "sim/chip/dma.h"
#include "sim/chip/exact.h"
#include "sim/chip/progress.h"
#include "sim/chip/seed/seed.h"
#include "sim/chip/tick.h"
#include "sim/chip/together.h"
#include "sim/segment/eventcount.h"
#include "sim/util/size.h"

enum {
    ALL_INTERRUPTS = (1 << SIM_INTERRUPTS) - 1,
    /*
     * Here a DMA takes no time and a timer runs while the process does not. Programs start one and
     * then go idle, so its interrupt waits for them this long.
     */
    GRACE_TICKS = 2,
    GRACE_CYCLES = 100, /* the same under --seed, where only `wand` and a slave's DMA need it */
    WAKING_US = 20,     /* a wait spins for its last moments, or it would end late */
    LOOK_EVERY_US = 120,
    LONGEST_SLEEP_US = 10000,
};

static void (*handlers[SIM_INTERRUPTS])(void);
static volatile sig_atomic_t holds, missed, grace, sleeping;
static volatile uint32_t served;
static uint32_t soon;
static uint64_t soon_at;
static void (*volatile action_soon)(void);

static struct sim_registers *own(void)
{
    return sim_exact.own.registers;
}

static void latch_finished(void)
{
    void (*const action)(void) = action_soon;
    action_soon = NULL;
    if (action)
        action();
    sim_dma_catch_up();
    uint32_t due = __atomic_exchange_n(&soon, 0, __ATOMIC_RELAXED);
    for (unsigned timer = 0; timer < SIM_TIMERS; timer++)
        if (sim_timer_expire(own(), timer))
            due |= 1U << (SIM_INTERRUPT_TIMER + timer);
    if (due)
        __atomic_fetch_or(&own()->ilat, due, __ATOMIC_SEQ_CST);
    grace = 0;
}

/* The cycle of the next interrupt from a timer, or 0. */
static uint64_t next_alarm(void)
{
    uint64_t first = 0;
    for (unsigned timer = 0; timer < SIM_TIMERS; timer++)
        if (!(own()->imask >> (SIM_INTERRUPT_TIMER + timer) & 1))
            first = sim_cycles_earlier(first, sim_timer_deadline(own(), timer));
    return first;
}

/* The bit of the interrupt to serve now, or 0. */
static uint32_t next_interrupt(void)
{
    const uint32_t pending = sim_load(&own()->ipend);
    const uint32_t ahead = (pending & -pending) - 1;
    const uint32_t ready = sim_load(&own()->ilat) & ~sim_load(&own()->imask) & ahead;
    return sim_load(&own()->status) & SIM_STATUS_INTERRUPTS_OFF ? 0 : ready & -ready;
}

static void run_handler(uint32_t bit)
{
    void (*const handler)(void) = handlers[__builtin_ctz(bit)];
    const struct sim_call call = sim_call;
    const sig_atomic_t was_dozing = sleeping;
    sigset_t mask;
    __atomic_fetch_and(&own()->ilat, ~bit, __ATOMIC_SEQ_CST);
    __atomic_fetch_or(&own()->ipend, bit, __ATOMIC_SEQ_CST);
    sim_registers_set_active(own(), true);
    sleeping = false;
    sigprocmask(SIG_UNBLOCK, sim_tick_signals(), &mask);
    holds--;
    const unsigned begun = sim_seed_is_on ? sim_seed_handler_begins() : 0;
    if (handler)
        handler();
    else if (bit == 1U << SIM_INTERRUPT_SYNC)
        sim_program_restart();
    if (sim_seed_is_on)
        sim_seed_handler_ends(begun);
    holds++;
    sigprocmask(SIG_SETMASK, &mask, NULL);
    __atomic_fetch_and(&own()->ipend, ~bit, __ATOMIC_SEQ_CST);
    __atomic_fetch_and(&own()->status, ~(uint32_t)SIM_STATUS_INTERRUPTS_OFF, __ATOMIC_SEQ_CST);
    sim_call = call;
    sleeping = was_dozing;
    served++;
    sim_add(&sim_self.core->eventcount.epoch, 1); /* so that an interrupted sleep does not resume */
}

static bool is_resumed(void *unused)
{
    (void)unused;
    return !sim_load(&own()->halted);
}

/* A halted core runs nothing, not even its handlers. */
static void await_resume(void)
{
    if (is_resumed(NULL))
        return;
    sim_wait(SIM_OWN_WAIT(SIM_WAIT_BARRIER, is_resumed, NULL));
    sim_tick_resume();
}

uint64_t sim_interrupts_deadline(void)
{
    const uint64_t ends[] = {sim_timer_deadline(own(), 0), sim_timer_deadline(own(), 1),
                             sim_dma_deadline(), soon || action_soon ? soon_at : 0};
    uint64_t first = 0;
    for (size_t i = 0; i < sizeof ends / sizeof *ends; i++)
        first = sim_cycles_earlier(first, ends[i]);
    return first;
}

bool sim_interrupts_need_service(void)
{
    return next_interrupt() || !is_resumed(NULL) || sim_dma_was_commanded();
}

uint32_t sim_interrupts_served(void)
{
    return served;
}

void sim_interrupts_hold(void)
{
    if (sim_seed_is_on)
        sim_seed_settle();
    holds++;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

void sim_interrupts_release(void)
{
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    while (holds == 1) {
        missed = false;
        sim_dma_advance();
        await_resume();
        for (uint32_t bit; (bit = next_interrupt());)
            run_handler(bit);
        holds = 0;
        if (!missed)
            return;
        holds = 1;
    }
    holds--;
}

static void on_signal(int signal, siginfo_t *info, void *context)
{
    (void)signal;
    const int saved = errno;
    const bool asleep = sleeping || sim_load(&sim_self.thread_record->wait.state) != SIM_WAIT_FREE;
    if (info->si_code == SI_TIMER && !asleep)
        sim_tick_share_cpu(context);
    else if (info->si_code == SI_TIMER)
        sim_tick_slow_down(next_alarm());
    else
        sim_tick_resume();
    missed = true;
    if (holds == 0 && !sim_self.ending) {
        sim_interrupts_hold();
        if (info->si_code == SI_TIMER && (grace == 0 || --grace == 0))
            latch_finished();
        sim_interrupts_release();
    }
    errno = saved;
}

void sim_interrupts_install(void)
{
    if (sim_program.vectors) /* null if it has nothing of e-lib */
        memcpy(handlers, sim_program.vectors, sizeof handlers);
    if (sim_seed_is_on)
        return;
    sim_progress_install();
    sim_together_begin();
    if (!sim_program.group_config)
        return;
    const struct sigaction action = {.sa_sigaction = on_signal,
                                     .sa_flags = SA_SIGINFO | SA_RESTART};
    holds = 1;
    sigaction(SIM_INTERRUPT_SIGNAL, &action, NULL);
    sim_tick_start();
}

void sim_interrupts_reset(void)
{
    own()->imask = ALL_INTERRUPTS & ~(1U << SIM_INTERRUPT_SYNC); /* as the eSDK's crt0 leaves it */
    own()->ipend = 0;
    own()->status = 0;
    own()->halted = own()->wand = false;
    sim_registers_set_active(own(), true);
    holds = sleeping = 0;
}

void sim_interrupts_attach(unsigned interrupt, void (*handler)(void))
{
    handlers[interrupt] = handler;
}

void sim_interrupts_enable(bool enabled)
{
    sim_exact_write_register(SIM_REG_FSTATUS, enabled ? 0 : SIM_STATUS_INTERRUPTS_OFF);
}

void sim_interrupts_raise_soon(unsigned interrupt)
{
    grace = GRACE_TICKS;
    soon_at = sim_cycles_now() + GRACE_CYCLES;
    __atomic_fetch_or(&soon, 1U << interrupt, __ATOMIC_RELAXED);
}

void sim_interrupts_do_soon(void (*action)(void))
{
    grace = GRACE_TICKS;
    soon_at = sim_cycles_now() + GRACE_CYCLES;
    action_soon = action;
}

void sim_interrupts_put_off(void)
{
    grace = GRACE_TICKS;
}

void sim_interrupts_catch_up(void)
{
    sim_interrupts_hold();
    latch_finished();
    sim_interrupts_release();
}

/* Sleeps until that cycle at most; `epoch` was read before the condition was last tested. */
static void sleep_until(uint64_t until, uint32_t epoch)
{
    const uint64_t now = sim_cycles_now();
    const size_t left = until > now ? (size_t)((until - now) / SIM_CHIP_MEGAHERTZ) : 0;
    if (left > WAKING_US) {
        sleeping = true;
        sim_futex_wait(&sim_self.core->eventcount.epoch, epoch,
                       size_min(left - WAKING_US, LONGEST_SLEEP_US));
        sleeping = false;
        const size_t slept = (size_t)((sim_cycles_now() - now) / SIM_CHIP_MEGAHERTZ);
        sim_add(&sim_progress_of(sim_self.slot)->timed_us, size_min(slept, left));
    }
    sim_interrupts_catch_up();
}

void sim_interrupts_wait(const struct sim_wait *wait)
{
    if (sim_seed_is_on) { /* whose every wait minds the timers */
        sim_wait(wait);
        return;
    }
    if (wait->ready(wait->argument))
        return;
    sim_interrupts_catch_up();
    bool ready = false;
    for (uint64_t alarm; !ready && (alarm = next_alarm());) {
        const uint32_t epoch = sim_load(&sim_self.core->eventcount.epoch);
        const uint64_t next_look = sim_cycles_now() + LOOK_EVERY_US * SIM_CHIP_MEGAHERTZ;
        ready = wait->ready(wait->argument);
        if (!ready)
            sleep_until(wait->kind == SIM_WAIT_BARRIER || alarm < next_look ? alarm : next_look,
                        epoch);
    }
    if (!ready)
        sim_wait(wait);
    sim_tick_resume();
}

static bool was_interrupted(void *before)
{
    return served != *(const uint32_t *)before;
}

void sim_interrupts_release_and_idle(void)
{
    uint32_t before = served;
    sim_registers_set_active(own(), false);
    sim_interrupts_release();
    sim_interrupts_wait(SIM_OWN_WAIT(SIM_WAIT_BARRIER, was_interrupted, &before));
}

static bool has_stopped(void *timer)
{
    return sim_timer_deadline(own(), *(const unsigned *)timer) == 0;
}

void sim_interrupts_await_timer(unsigned timer)
{
    if (sim_seed_is_on)
        sim_wait(SIM_OWN_WAIT(SIM_WAIT_BARRIER, has_stopped, &timer));
    for (uint64_t until; (until = sim_timer_deadline(own(), timer));) {
        sleep_until(sim_cycles_earlier(next_alarm(), until),
                    sim_load(&sim_self.core->eventcount.epoch));
    }
    sim_tick_resume();
}
