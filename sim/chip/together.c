#include "sim/chip/together.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "sim/chip/exact.h"
#include "sim/chip/progress.h"
#include "sim/chip/seed/seed.h"
#include "sim/util/proc.h"
#include "sim/util/size.h"

enum {
    TICK_US = 100,
    WAKING_MOVES = 3, /* ticks that may go on waking a core */
    ENOUGH_MOVES = 30,
    /* Shorter waits pace a polling loop, which must not cost a round of questions each time. */
    SHORTEST_PAUSE_CYCLES = 10000,
    NAP_US = 200,
    UNSTARTED_MS = 100, /* a host may start its cores one by one, or leave some unstarted */
    LONGEST_HOLD_MS = 2000,
};

static struct sigaction earlier;
static volatile sig_atomic_t is_closed;

static void protect_others(int protection)
{
    for (int pe = 0; pe < sim_self.pes; pe++)
        if (pe != sim_self.pe) {
            mprotect(sim_window_of(pe), SIM_SRAM_BYTES, protection);
            mprotect(sim_window_of(pe) + SIM_GLOBALS_AT, SIM_STACK_END - SIM_GLOBALS_AT,
                     protection);
        }
}

static void join(void)
{
    sim_store(&sim_progress_of(sim_self.slot)->joined, (uint32_t)getpid());
}

void sim_together_end(void)
{
    if (!is_closed)
        return;
    join();
    protect_others(PROT_READ | PROT_WRITE);
    is_closed = false;
}

static uint64_t milliseconds_since(uint64_t cycle)
{
    return (sim_cycles_now() - cycle) / (SIM_CHIP_MEGAHERTZ * 1000);
}

static bool is_starting(int pe, uint64_t began)
{
    const struct sim_core *const core = sim_core_of(pe);
    const uint32_t state = sim_load(&core->state);
    if (state == SIM_CORE_LOADED)
        return sim_load(&core->gate) || milliseconds_since(began) < UNSTARTED_MS;
    return state == SIM_CORE_RUNNING &&
           sim_load(&sim_progress_of(sim_slot_of(pe))->joined) != (uint32_t)core->pid;
}

static bool is_stopped(pid_t pid)
{
    const char state = sim_proc_status(pid).state;
    return state == 'T' || state == 't';
}

/* A core's counters when it was asked. */
struct inquiry {
    uint32_t question, moves, timed_us;
};

static struct inquiry inquire(int pe)
{
    const struct sim_register_view view = sim_exact_view(sim_slot_of(pe));
    struct sim_progress *const progress = sim_progress_of(sim_slot_of(pe));
    return (struct inquiry){sim_progress_ask(progress, &view), sim_load(&progress->moves),
                            sim_load(&progress->timed_us)};
}

static bool has_had_time(int pe, const struct inquiry *inquiry, uint32_t moves)
{
    const struct sim_progress *const progress = sim_progress_of(sim_slot_of(pe));
    return sim_progress_has_answered(progress, inquiry->question) ||
           sim_load(&progress->moves) - inquiry->moves >= moves ||
           sim_load(&progress->timed_us) != inquiry->timed_us || is_stopped(sim_core_of(pe)->pid);
}

/* One that waits by the clock, or for the others, is spending time of its own. */
static bool is_running(int pe, uint64_t began)
{
    (void)began;
    const struct sim_progress *const progress = sim_progress_of(sim_slot_of(pe));
    return sim_load(&sim_core_of(pe)->state) == SIM_CORE_RUNNING &&
           !sim_load(&progress->is_pausing) && !sim_load(&progress->is_held);
}

static struct inquiry inquiries[SIM_CHIP_MOST_CORES];

static void ask_others(bool (*is_awaited)(int pe, uint64_t began))
{
    const uint64_t began = sim_cycles_now();
    for (int pe = 0; pe < sim_self.pes; pe++)
        inquiries[pe] = is_awaited(pe, began) ? inquire(pe) : (struct inquiry){0};
}

/* Until each that was asked is at rest, or has worked for that many ticks. */
static void await_others(bool (*is_awaited)(int pe, uint64_t began), uint32_t moves)
{
    struct sim_progress *const progress = sim_progress_of(sim_self.slot);
    const uint64_t began = sim_cycles_now();
    for (int pe = 0; pe < sim_self.pes; pe++)
        while (inquiries[pe].question && is_awaited(pe, began) &&
               !has_had_time(pe, &inquiries[pe], moves) &&
               milliseconds_since(began) < LONGEST_HOLD_MS) {
            sim_store(&progress->is_held, true);
            usleep(NAP_US);
        }
    sim_add(&progress->wakes, sim_load(&progress->is_held));
    sim_store(&progress->is_held, false);
}

void sim_together_pause(void (*wait)(unsigned timer), unsigned timer, uint32_t cycles)
{
    struct sim_progress *const progress = sim_progress_of(sim_self.slot);
    const uint32_t ticks = cycles / (TICK_US * SIM_CHIP_MEGAHERTZ);
    const bool holds = cycles >= SHORTEST_PAUSE_CYCLES && !sim_seed_is_on &&
                       !sim_proc_status(SIM_PROC_SELF).tracer;
    sim_add(&progress->is_pausing, 1); /* a handler may pause too */
    if (holds)
        ask_others(is_running);
    wait(timer);
    if (holds)
        await_others(is_running, size_min(WAKING_MOVES + ticks, ENOUGH_MOVES));
    sim_add(&progress->is_pausing, UINT32_MAX);
}

static void on_fault(int number, siginfo_t *info, void *context)
{
    const uintptr_t address = (uintptr_t)info->si_addr;
    uint32_t slot;
    if (!is_closed || info->si_code != SEGV_ACCERR || !sim_exact_slot_of(address, &slot) ||
        slot == sim_self.slot) {
        earlier.sa_sigaction(number, info, context);
        return;
    }
    const int saved = errno;
    struct sim_progress *const progress = sim_progress_of(sim_self.slot);
    sim_store(&progress->is_held, true);
    sim_together_end();
    ask_others(is_starting);
    await_others(is_starting, ENOUGH_MOVES);
    sigaction(SIGSEGV, &earlier, NULL);
    errno = saved;
}

void sim_together_begin(void)
{
    sim_store(&sim_progress_of(sim_self.slot)->is_held, false);
    sim_store(&sim_progress_of(sim_self.slot)->is_pausing, 0);
    if (!sim_program.group_config || sim_self.pes == 1 || sim_proc_status(SIM_PROC_SELF).tracer) {
        join();
        return;
    }
    sigaction(SIGSEGV, NULL, &earlier);
    struct sigaction action = earlier;
    action.sa_sigaction = on_fault;
    action.sa_flags |= SA_NODEFER; /* the earlier handler may itself be the first to reach out */
    sigaction(SIGSEGV, &action, NULL);
    is_closed = true;
    protect_others(PROT_NONE);
}
