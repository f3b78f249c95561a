#include "host/tools/report/stepper.h"

#include <signal.h>
#include <stddef.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/user.h>

#include "host/tools/report/tracee.h"
#include "sim/util/proc.h"

#ifdef __x86_64__

static bool read_registers(struct report_stepper *stepper)
{
    enum {
        I386_CODE_SEGMENT = 0x23,
        ARITHMETIC_FLAGS = 0x8d5,
        TRAP_FLAG = 0x100,
    };
    struct user_regs_struct r;
    struct user_fpregs_struct vectors;
    if (ptrace(PTRACE_GETREGS, stepper->thread, NULL, &r) != 0 ||
        ptrace(PTRACE_GETFPREGS, stepper->thread, NULL, &vectors) != 0)
        return false;
    stepper->word_bytes = r.cs == I386_CODE_SEGMENT ? sizeof(uint32_t) : sizeof(uint64_t);
    stepper->pc = r.rip;
    stepper->flags = r.eflags & ARITHMETIC_FLAGS;
    stepper->registers = (struct report_registers){
        .general = {r.rax, r.rcx, r.rdx, r.rbx, r.rsp, r.rbp, r.rsi, r.rdi, r.r8, r.r9, r.r10,
                    r.r11, r.r12, r.r13, r.r14, r.r15}};
    memcpy(stepper->registers.vector, vectors.xmm_space, sizeof stepper->registers.vector);
    for (size_t i = 0; i < sizeof vectors.st_space / sizeof *vectors.st_space; i++)
        stepper->registers.vector[i % REPORT_VECTOR_WORDS] ^= vectors.st_space[i];
    return !(r.eflags & TRAP_FLAG); /* a core of the exact map may be stepping itself */
}

/* In the processor, so that the program's code stays as it is. 0 takes it away. */
static bool set_breakpoint(pid_t thread, uint64_t address)
{
    return (!address ||
            ptrace(PTRACE_POKEUSER, thread, offsetof(struct user, u_debugreg[0]), address) == 0) &&
           ptrace(PTRACE_POKEUSER, thread, offsetof(struct user, u_debugreg[7]),
                  (long)(address != 0)) == 0;
}

#else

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

bool report_stepper_begin(struct report_stepper *stepper, pid_t thread)
{
    *stepper = (struct report_stepper){.thread = thread};
    if (!report_tracee_stop(thread, &stepper->signal_due))
        return false;
    /* A trap that is blocked or ignored would make the kernel forget that it was. */
    const struct sim_proc_status status = sim_proc_status(thread);
    if (!stepper->signal_due && !((status.blocked | status.ignored) & sim_signal_bit(SIGTRAP)) &&
        read_registers(stepper))
        return true;
    report_tracee_release(thread, stepper->signal_due);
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

static bool await_trap(struct report_stepper *stepper, int milliseconds)
{
    int signal = 0;
    if (!report_tracee_await(stepper->thread, milliseconds, &signal) &&
        ptrace(PTRACE_INTERRUPT, stepper->thread, NULL, NULL) == 0)
        report_tracee_await(stepper->thread, REPORT_FOR_EVER, &signal);
    siginfo_t info = {0};
    const bool is_ours =
        signal == SIGTRAP && ptrace(PTRACE_GETSIGINFO, stepper->thread, NULL, &info) == 0 &&
        (info.si_code == TRAP_TRACE || info.si_code == TRAP_HWBKPT || info.si_code == TRAP_BRKPT);
    stepper->signal_due = is_ours ? 0 : signal;
    return is_ours && read_registers(stepper);
}

bool report_stepper_step(struct report_stepper *stepper)
{
    return ptrace(PTRACE_SINGLESTEP, stepper->thread, NULL, NULL) == 0 &&
           await_trap(stepper, REPORT_FOR_EVER);
}

bool report_stepper_run_to(struct report_stepper *stepper, uint64_t address, int milliseconds)
{
    const bool arrived = set_breakpoint(stepper->thread, address) &&
                         ptrace(PTRACE_CONT, stepper->thread, NULL, NULL) == 0 &&
                         await_trap(stepper, milliseconds) && stepper->pc == address;
    set_breakpoint(stepper->thread, 0);
    return arrived;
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
    return stepper->word_bytes == sizeof(uint32_t) ? stack_word(stepper, 1 + index)
                                                   : stepper->registers.general[registers[index]];
}

bool report_stepper_is_preserved(const struct report_stepper *stepper, size_t index)
{
    enum {
        PRESERVED_64 = 0xf038, /* rbx, rsp, rbp, r12 to r15 */
        PRESERVED_32 = 0x00f8, /* ebx, esp, ebp, esi, edi */
    };
    return (stepper->word_bytes == sizeof(uint32_t) ? PRESERVED_32 : PRESERVED_64) >> index & 1;
}
