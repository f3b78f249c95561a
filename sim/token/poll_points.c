#include "sim/token/poll_points.h"

#include "sim/util/cpu.h"

#if SIM_CPU_CAN_STEP
#include <limits.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "sim/token/loop.h"
#include "sim/token/signals.h"
#include "sim/util/atomic.h"
#include "sim/util/proc.h"
#include "sim/util/valgrind.h"

enum {
    BREAKPOINT = 0xcc,
    ARITHMETIC_FLAGS = 0x8d5,
    MOST_STEPS = 3 << 16,
    /* A loop with a counter that has gone round so often, with nothing changing, is computing. */
    MOST_COUNTING_POLLS = 20000,
    LONGEST_HANDLER_US = 200000,
};

/*
 * A step takes microseconds, so a longer trace waits until it costs little beside the absence. But
 * one whose states recur is seldom of a computation, and goes on at once.
 */
static const struct {
    uint32_t after_us, steps;
    bool believes_counters, believes_tested_counters;
} attempts[] = {{2000, 192, false, false},
                {16000, 768, false, false},
                {64000, 3072, false, false},
                {400000, 12288, true, false},
                {900000, 49152, true, true}};

enum {
    ATTEMPTS = sizeof attempts / sizeof *attempts
};

static struct point {
    uint8_t *address;
    uint8_t code;
    bool counts, is_set;
} points[SIM_SCHEDULER_POLL_POINTS];
static size_t point_count;
static uint32_t adopted;

/* Only the holder of the token traces. */
static struct {
    struct sim_loop_step steps[MOST_STEPS];
    uint32_t scratch[2 * MOST_STEPS];
} * trace;

static SIM_THREAD_LOCAL struct {
    uint32_t crossings, attempt; /* of this absence */
    uint32_t traced, wanted;     /* steps; 0 wanted while it is not being traced */
    uint64_t stepped_at_us;      /* into the absence, when a tick last found it being traced */
    bool is_extended;
    struct sim_loop loop;  /* once found: the trace goes on to its head */
    struct point *passing; /* whose own instruction is being run */
    uint32_t reached_at;   /* the crossings since which these points have been reached */
    uint8_t reached[SIM_SCHEDULER_POLL_POINTS / CHAR_BIT];
} this_thread;

static struct sigaction earlier;
static void on_trap(int number, siginfo_t *info, void *context);

/* A debugger would stop at each trap. The daemon traces a thread too, but only for a moment. */
static bool may_trap(void)
{
    struct sigaction action;
    if (valgrind_is_running() || sim_proc_status(SIM_PROC_SELF).tracer ||
        sigaction(SIGTRAP, NULL, &action) != 0)
        return false;
    if (action.sa_sigaction == on_trap)
        return true;
    if (point_count > 0) /* the program has taken the signal */
        return false;
    /* libc.c has not seen the handlers that were there before the process took turns. */
    for (int number = 1; number < NSIG; number++)
        if (sigaction(number, NULL, &action) == 0 && sigismember(&action.sa_mask, SIGTRAP) == 1) {
            sigdelset(&action.sa_mask, SIGTRAP);
            sigaction(number, &action, NULL);
        }
    action = (struct sigaction){.sa_sigaction = on_trap,
                                .sa_mask = sim_signals_held_back(),
                                .sa_flags = SA_SIGINFO | SA_NODEFER};
    return sigaction(SIGTRAP, &action, &earlier) == 0;
}

static struct point *point_at(uintptr_t address)
{
    for (size_t i = 0; i < point_count; i++)
        if ((uintptr_t)points[i].address == address)
            return &points[i];
    return NULL;
}

/* Where addresses are random, another process's point is most likely not mapped here. */
static bool set(const struct sim_poll_point *shared)
{
    uint8_t *const address = (uint8_t *)(uintptr_t)shared->address;
    const uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    if (point_at((uintptr_t)address) || point_count == SIM_SCHEDULER_POLL_POINTS ||
        mprotect((void *)((uintptr_t)address & ~(page - 1)), page,
                 PROT_READ | PROT_WRITE | PROT_EXEC) != 0 ||
        *address != shared->code)
        return false;
    points[point_count++] = (struct point){address, *address, shared->counts, true};
    *address = BREAKPOINT;
    return true;
}

/* Its address is in it, so that processes whose code lies elsewhere do not share points. */
static uint64_t own_program(void)
{
    return sim_token_client.program + (uintptr_t)&points;
}

void sim_poll_points_adopt(void)
{
    for (; adopted < sim_scheduler->poll_point_count; adopted++)
        if (sim_scheduler->poll_points[adopted].program == own_program() && may_trap())
            set(&sim_scheduler->poll_points[adopted]);
}

static void give_way(void)
{
    if (!sim_token_enter())
        return;
    sim_token_poll();
    sim_token_leave();
}

static void add_point(uintptr_t address, bool counts)
{
    const struct sim_poll_point point = {own_program(), address, *(const uint8_t *)address, counts};
    if (!sim_token_enter())
        return;
    const bool is_new = sim_scheduler->poll_point_count < SIM_SCHEDULER_POLL_POINTS && set(&point);
    if (is_new) {
        sim_scheduler->poll_points[sim_scheduler->poll_point_count++] = point;
        /* This also keeps the daemon from looking for a stall while the others set the point. */
        sim_scheduler_note_change(sim_scheduler);
        sim_token_poll();
    }
    sim_token_leave();
}

/* Runs the instruction that the breakpoint has replaced, by one step. */
static void pass(struct point *point, ucontext_t *context)
{
    *point->address = point->code;
    this_thread.passing = point;
    sim_cpu_set_stepping(context, point->is_set);
}

/* Whether the thread has come round to it, with no call of the library between. */
static bool comes_again(const struct point *point)
{
    if (this_thread.reached_at != sim_this_thread->crossings)
        memset(this_thread.reached, 0, sizeof this_thread.reached);
    this_thread.reached_at = sim_this_thread->crossings;
    uint8_t *const byte = &this_thread.reached[(point - points) / CHAR_BIT];
    const uint8_t bit = (uint8_t)(1 << (point - points) % CHAR_BIT), before = *byte;
    *byte |= bit;
    return before & bit;
}

static void reach(struct point *point, ucontext_t *context)
{
    context->uc_mcontext.gregs[SIM_CPU_PC]--;
    this_thread.wanted = 0;
    if (!sim_this_thread || !sim_token_is_in_program()) {
        pass(point, context);
        return;
    }
    if (point->counts && sim_scheduler->polls > MOST_COUNTING_POLLS) {
        sim_token_warn("polls, waits or computes for long outside the library");
        point->is_set = false;
    } else if (comes_again(point)) {
        sim_signals_admit(context);
        give_way();
    }
    pass(point, context);
}

static bool is_conditional_jump(const uint8_t *code)
{
    return (code[0] & 0xf0) == 0x70 || (code[0] == 0x0f && (code[1] & 0xf0) == 0x80);
}

/* One might block the trap, which would then kill the process. */
static bool is_system_call(const uint8_t *code)
{
    return code[0] == 0xcd || (code[0] == 0x0f && (code[1] == 0x05 || code[1] == 0x34));
}

static struct sim_loop_step state_of(const ucontext_t *context)
{
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    const greg_t *const general = context->uc_mcontext.gregs;
    const char *const vectors = (const char *)context->uc_mcontext.fpregs + SIM_CPU_VECTORS_AT;
    struct sim_loop_step step = {sim_cpu_pc(context), (uintptr_t)general[SIM_CPU_STACK], 0, 0};
    for (int i = SIM_CPU_FIRST_GENERAL; i <= SIM_CPU_LAST_GENERAL; i++)
        step.registers = step.registers * odd + (uintptr_t)general[i];
    for (size_t at = 0; at < SIM_CPU_VECTOR_BYTES; at += sizeof step.registers)
        step.registers = step.registers * odd + sim_load_private(vectors + at, sizeof(uint64_t));
    if (is_conditional_jump((const uint8_t *)step.pc))
        step.flags = (uint32_t)general[REG_EFL] & ARITHMETIC_FLAGS;
    return step;
}

/* The more often that has been in vain, the later it is tried. */
static void extend_trace(void)
{
    if (this_thread.wanted == MOST_STEPS ||
        (!this_thread.is_extended && this_thread.attempt < ATTEMPTS &&
         this_thread.attempt <= sim_scheduler->vain_traces))
        return;
    sim_scheduler->vain_traces += !this_thread.is_extended;
    this_thread.is_extended = true;
    this_thread.wanted *= 2;
}

/* Returns whether to go on. A loop that counts is believed only after a long wait. */
static bool note_step(const ucontext_t *context)
{
    const uintptr_t pc = sim_cpu_pc(context);
    struct sim_loop *const loop = &this_thread.loop;
    if (!sim_token_is_in_program() || !sim_token_is_held_by(sim_this_thread) ||
        is_system_call((const uint8_t *)pc) || point_at(pc))
        return false;
    const size_t index = this_thread.traced++;
    sim_store(&sim_this_thread->traced, sim_this_thread->traced + 1);
    if (index == this_thread.wanted) {
        sim_store(&sim_this_thread->busy_at, sim_this_thread->crossings);
        *loop = sim_loop_find(trace->steps, index, trace->scratch);
        if (loop->recurs)
            extend_trace();
    }
    if (index < this_thread.wanted) {
        trace->steps[index] = state_of(context);
        return true;
    }
    if (loop->period == 0 ||
        (loop->counts && !attempts[this_thread.attempt - 1].believes_counters) ||
        (loop->tests && !attempts[this_thread.attempt - 1].believes_tested_counters) ||
        pc != trace->steps[index % loop->period].pc)
        return false;
    if (index % loop->period != loop->head)
        return true;
    this_thread.wanted = 0;
    sim_scheduler->vain_traces -= this_thread.is_extended;
    if (loop->tests) /* how far it had counted when it was noticed may yet matter */
        sim_token_warn("stays in a loop that tests a counter");
    sim_signals_admit(context);
    add_point(pc, loop->counts);
    return false;
}

static void go_on_tracing(ucontext_t *context)
{
    const bool goes_on = note_step(context);
    struct point *const found = point_at(sim_cpu_pc(context));
    sim_cpu_set_stepping(context, goes_on);
    if (!goes_on && found && this_thread.wanted == 0)
        pass(found, context);
    if (!goes_on)
        this_thread.wanted = 0;
}

static void on_trap(int number, siginfo_t *info, void *context)
{
    const int saved = errno;
    struct point *const passed = this_thread.passing;
    struct point *const reached =
        info->si_code == SI_KERNEL ? point_at(sim_cpu_pc(context) - 1) : NULL;
    this_thread.passing = NULL;
    if (passed && passed->is_set)
        *passed->address = BREAKPOINT;
    sim_cpu_set_stepping(context, false);
    if (reached) {
        reach(reached, context);
    } else if (info->si_code != TRAP_TRACE) {
        this_thread.wanted = 0;
        sigaction(number, &earlier, NULL);
        sim_signals_admit(context);
        raise(number);
    } else if (this_thread.wanted) {
        go_on_tracing(context);
    }
    errno = saved;
}

static void on_tick(ucontext_t *context, uint64_t absent_us)
{
    if (context->uc_mcontext.gregs[REG_EFL] & SIM_CPU_TRAP_FLAG) {
        this_thread.stepped_at_us = absent_us;
        return;
    }
    /* A handler of the program's has interrupted the trace, and may have jumped out of it. */
    if (this_thread.wanted && this_thread.crossings == sim_this_thread->crossings &&
        absent_us < this_thread.stepped_at_us + LONGEST_HANDLER_US)
        return;
    this_thread.wanted = 0;
    if (this_thread.crossings != sim_this_thread->crossings)
        this_thread.attempt = 0;
    this_thread.crossings = sim_this_thread->crossings;
    if (this_thread.attempt == ATTEMPTS || absent_us < attempts[this_thread.attempt].after_us ||
        sigismember(&context->uc_sigmask, SIGTRAP))
        return;
    if (!trace) {
        void *const room =
            mmap(NULL, sizeof *trace, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        trace = room == MAP_FAILED ? NULL : room;
    }
    if (!trace || !may_trap())
        return;
    this_thread.wanted = attempts[this_thread.attempt++].steps;
    sim_store(&sim_this_thread->busy_at, 0);
    this_thread.traced = 0;
    this_thread.stepped_at_us = absent_us;
    this_thread.is_extended = false;
    go_on_tracing(context);
}

void sim_poll_points_start(void)
{
    sim_signals_on_tick = on_tick;
}

#else
void sim_poll_points_start(void)
{
}

void sim_poll_points_adopt(void)
{
}
#endif
