#include "host/tools/report/stepper.h"

#include <signal.h>
#include <stddef.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/user.h>

#include "host/tools/report/registers.h"
#include "host/tools/report/tracee.h"
#include "sim/util/clock.h"
#include "sim/util/proc.h"

#ifdef __x86_64__

static bool read_registers(struct report_stepper *stepper)
{
    enum {
        ARITHMETIC_FLAGS = 0x8d5,
        TRAP_FLAG = 0x100,
        FIRST_RESTART_CODE = 512, /* the kernel's own, for a call that it will make again */
        RESTART_CODES = 5,
    };
    struct user_regs_struct r;
    struct user_fpregs_struct vectors;
    if (ptrace(PTRACE_GETREGS, stepper->thread, NULL, &r) != 0 ||
        ptrace(PTRACE_GETFPREGS, stepper->thread, NULL, &vectors) != 0)
        return false;
    stepper->word_bytes = r.cs == REPORT_I386_CODE_SEGMENT ? sizeof(uint32_t) : sizeof(uint64_t);
    stepper->pc = r.rip;
    stepper->flags = r.eflags & ARITHMETIC_FLAGS;
    stepper->registers = (struct report_registers){
        .general = {r.rax, r.rcx, r.rdx, r.rbx, r.rsp, r.rbp, r.rsi, r.rdi, r.r8, r.r9, r.r10,
                    r.r11, r.r12, r.r13, r.r14, r.r15}};
    memcpy(stepper->registers.vector, vectors.xmm_space, sizeof stepper->registers.vector);
    for (size_t i = 0; i < sizeof vectors.st_space / sizeof *vectors.st_space; i++)
        stepper->registers.vector[i % REPORT_VECTOR_WORDS] ^= vectors.st_space[i];
    stepper->steps_itself = r.eflags & TRAP_FLAG;
    stepper->is_in_system_call =
        (int32_t)r.orig_rax >= 0 && -(uint32_t)r.rax - FIRST_RESTART_CODE < RESTART_CODES;
    return true;
}

/* In the processor, so that the program's code stays as it is. 0 takes it away. */
static bool set_breakpoint(pid_t thread, uint64_t address)
{
    return (!address ||
            ptrace(PTRACE_POKEUSER, thread, offsetof(struct user, u_debugreg[0]), address) == 0) &&
           ptrace(PTRACE_POKEUSER, thread, offsetof(struct user, u_debugreg[7]),
                  (long)(address != 0)) == 0;
}

/*
 * Our stop ends a call that has moved some of its bytes, and would block for the rest. This makes
 * the call again for those, and returns the sum to the program. False if it was in no such call.
 */
static bool finish_transfer(struct report_stepper *stepper)
{
    enum {
        SYSCALL_BYTES = 2
    };
    const pid_t thread = stepper->thread;
    struct user_regs_struct cut, rest;
    if (ptrace(PTRACE_GETREGS, thread, NULL, &cut) != 0 || cut.cs == REPORT_I386_CODE_SEGMENT ||
        (cut.orig_rax != SYS_write && cut.orig_rax != SYS_sendto &&
         (cut.orig_rax != SYS_recvfrom || (cut.r10 & (MSG_WAITALL | MSG_PEEK)) != MSG_WAITALL ||
          cut.r8)) ||
        cut.rax == 0 || cut.rax >= cut.rdx)
        return false;
    rest = cut;
    rest.rip -= SYSCALL_BYTES;
    rest.rax = cut.orig_rax;
    rest.rsi += cut.rax;
    rest.rdx -= cut.rax;
    int signal = 0;
    if (ptrace(PTRACE_SETREGS, thread, NULL, &rest) == 0 &&
        ptrace(PTRACE_SINGLESTEP, thread, NULL, NULL) == 0 &&
        report_tracee_await(thread, REPORT_FOR_EVER, &signal) &&
        ptrace(PTRACE_GETREGS, thread, NULL, &rest) == 0 && rest.rip == cut.rip &&
        (int64_t)rest.rax > 0)
        cut.rax += rest.rax;
    ptrace(PTRACE_SETREGS, thread, NULL, &cut);
    stepper->signal_due = signal == SIGTRAP ? 0 : signal;
    return true;
}

#else

static bool finish_transfer(struct report_stepper *stepper)
{
    (void)stepper;
    return false;
}

static bool read_registers(struct report_stepper *stepper)
{
    (void)stepper;
    return false;
}

static bool set_breakpoint(pid_t thread, uint64_t address)
{
    (void)thread, (void)address;
    return false;
}

#endif

/* A trap that is blocked or ignored would make the kernel forget that it was. */
static bool can_trap(pid_t thread)
{
    const struct sim_proc_status status = sim_proc_status(thread);
    return !((status.blocked | status.ignored) & sim_signal_bit(SIGTRAP));
}

bool report_stepper_begin(struct report_stepper *stepper, pid_t thread, uint64_t passed_signals)
{
    enum {
        ATTEMPTS = 4 /* a thread that gets many signals is often just taking one */
    };
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        *stepper = (struct report_stepper){.thread = thread, .passed_signals = passed_signals};
        if (!report_tracee_stop(thread, &stepper->signal_due))
            return false;
        if (stepper->signal_due || !can_trap(thread) || !read_registers(stepper) ||
            stepper->steps_itself) {
            report_tracee_release(thread, stepper->signal_due);
        } else if (finish_transfer(stepper)) {
            report_stepper_end(stepper);
            return false;
        } else {
            return true;
        }
    }
    return false;
}

/* If something else stopped the thread first, our trap is still on its way, and would kill it. */
void report_stepper_end(struct report_stepper *stepper)
{
    int trap;
    if ((sim_proc_status(stepper->thread).pending_for_thread & sim_signal_bit(SIGTRAP)) &&
        !stepper->signal_due && ptrace(PTRACE_CONT, stepper->thread, NULL, NULL) == 0 &&
        report_tracee_await(stepper->thread, REPORT_FOR_EVER, &trap) && trap != SIGTRAP)
        stepper->signal_due = trap;
    report_tracee_release(stepper->thread, stepper->signal_due);
}

enum stop {
    LOST, /* it timed out, or has gone */
    SIGNALLED,
    STEPPED,
    AT_BREAKPOINT
};

static int64_t now_ms(void)
{
    return (int64_t)(sim_now_ns() / 1000000);
}

/* Lets the thread go on, with the signal that is due, until it stops or the deadline has passed. */
static enum stop resume(struct report_stepper *stepper, bool by_a_step, int64_t deadline_ms)
{
    const pid_t thread = stepper->thread;
    const long due = stepper->signal_due;
    if (now_ms() > deadline_ms || report_tracee_is_wanted() ||
        ptrace(by_a_step ? PTRACE_SINGLESTEP : PTRACE_CONT, thread, NULL, due) != 0)
        return LOST;
    int signal = 0;
    if (!report_tracee_await(thread, (int)(deadline_ms - now_ms()), &signal) &&
        ptrace(PTRACE_INTERRUPT, thread, NULL, NULL) == 0)
        report_tracee_await(thread, REPORT_FOR_EVER, &signal);
    siginfo_t info = {0};
    if (signal == SIGTRAP)
        ptrace(PTRACE_GETSIGINFO, thread, NULL, &info);
    const bool has_stepped = info.si_code == TRAP_TRACE || info.si_code == TRAP_BRKPT;
    const bool is_ours = info.si_code == TRAP_HWBKPT || (has_stepped && by_a_step);
    stepper->signal_due = is_ours ? 0 : signal;
    if (!signal || !read_registers(stepper))
        return LOST;
    return has_stepped ? STEPPED : is_ours ? AT_BREAKPOINT : SIGNALLED;
}

static bool may_pass(const struct report_stepper *stepper)
{
    return stepper->signal_due && (stepper->passed_signals & sim_signal_bit(stepper->signal_due));
}

/* Runs at full speed, through the handlers of the library's signals, to a stop of that kind. */
static bool run_until(struct report_stepper *stepper, enum stop wanted, int64_t deadline_ms)
{
    enum stop stop;
    do
        stop = resume(stepper, false, deadline_ms);
    while (stop != wanted && stop != LOST && may_pass(stepper));
    return stop == wanted;
}

static bool run_to(struct report_stepper *stepper, uint64_t address, int64_t deadline_ms)
{
    const bool arrived = set_breakpoint(stepper->thread, address) &&
                         run_until(stepper, AT_BREAKPOINT, deadline_ms) && stepper->pc == address;
    set_breakpoint(stepper->thread, 0);
    return arrived;
}

/* The thread's own step ends in a trap, whose handler returns to the next instruction. */
static bool finish_own_step(struct report_stepper *stepper, int64_t deadline_ms)
{
    return (stepper->passed_signals & sim_signal_bit(SIGTRAP)) &&
           run_until(stepper, STEPPED, deadline_ms) && run_to(stepper, stepper->pc, deadline_ms) &&
           !stepper->steps_itself;
}

bool report_stepper_step(struct report_stepper *stepper, int milliseconds)
{
    const int64_t deadline_ms = now_ms() + milliseconds;
    while (!stepper->is_in_system_call && !stepper->steps_itself) {
        const enum stop stop = resume(stepper, true, deadline_ms);
        if (stop == STEPPED)
            return true;
        if (stop == LOST || !may_pass(stepper) || !run_to(stepper, stepper->pc, deadline_ms))
            break;
    }
    return false;
}

bool report_stepper_run_to(struct report_stepper *stepper, uint64_t address, int milliseconds)
{
    const int64_t deadline_ms = now_ms() + milliseconds;
    return run_to(stepper, address, deadline_ms) &&
           (!stepper->steps_itself || finish_own_step(stepper, deadline_ms));
}

bool report_stepper_pass_breakpoint(struct report_stepper *stepper, int milliseconds)
{
    return finish_own_step(stepper, now_ms() + milliseconds);
}

static uint64_t stack_word(const struct report_stepper *stepper, size_t index)
{
    const uint64_t top = stepper->registers.general[REPORT_STACK_POINTER];
    uint64_t word = 0;
    report_tracee_read(stepper->thread, top + index * stepper->word_bytes, &word,
                       stepper->word_bytes);
    return word;
}

uint64_t report_stepper_return_address(const struct report_stepper *stepper)
{
    return stack_word(stepper, 0);
}

uint64_t report_stepper_argument(const struct report_stepper *stepper, size_t index)
{
    static const uint8_t registers[] = {7, 6, 2, 1, 8, 9};
    const size_t in_registers = stepper->word_bytes == sizeof(uint32_t) ? 0 : sizeof registers;
    return index < in_registers ? stepper->registers.general[registers[index]]
                                : stack_word(stepper, 1 + index - in_registers);
}

bool report_stepper_is_preserved(const struct report_stepper *stepper, size_t index)
{
    enum {
        PRESERVED_64 = 0xf038, /* rbx, rsp, rbp, r12 to r15 */
        PRESERVED_32 = 0x00f8, /* ebx, esp, ebp, esi, edi */
    };
    return (stepper->word_bytes == sizeof(uint32_t) ? PRESERVED_32 : PRESERVED_64) >> index & 1;
}
