#include "host/tools/report/registers.h"

#include <elf.h>
#include <stddef.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <ucontext.h>

#include "host/tools/report/tracee.h"

#if defined(__x86_64__)

/* PTRACE_GETREGSET would give a core of the exact map its 32-bit layout. */
bool report_registers_get(struct report_cpu *registers, pid_t thread)
{
    return ptrace(PTRACE_GETREGS, thread, NULL, &registers->cpu) == 0;
}

void report_registers_set(const struct report_cpu *registers, pid_t thread)
{
    ptrace(PTRACE_SETREGS, thread, NULL, &registers->cpu);
}

static bool is_i386(const struct report_cpu *registers)
{
    return registers->cpu.cs == REPORT_I386_CODE_SEGMENT;
}

static uint64_t word_at(const struct report_cpu *registers, pid_t thread, uint64_t address)
{
    const uint64_t word = (uint64_t)ptrace(PTRACE_PEEKDATA, thread, address, NULL);
    return is_i386(registers) ? (uint32_t)word : word;
}

bool report_registers_from_context(struct report_cpu *registers, pid_t thread, uint64_t context,
                                   uint64_t *pc)
{
    static const struct layout {
        size_t frame_at, stack_at, code_at;
    } narrow = {44, 48, 76}, native = {offsetof(ucontext_t, uc_mcontext.gregs[REG_RBP]),
                                       offsetof(ucontext_t, uc_mcontext.gregs[REG_RSP]),
                                       offsetof(ucontext_t, uc_mcontext.gregs[REG_RIP])};
    const struct layout *in = is_i386(registers) ? &narrow : &native;
    registers->cpu.rbp = word_at(registers, thread, context + in->frame_at);
    registers->cpu.rsp = word_at(registers, thread, context + in->stack_at);
    registers->cpu.rip = word_at(registers, thread, context + in->code_at);
    *pc = registers->cpu.rip;
    return true;
}

void report_registers_undo_call(struct report_cpu *registers, pid_t thread)
{
    registers->cpu.rip = word_at(registers, thread, registers->cpu.rsp) - 1;
    registers->cpu.rsp += is_i386(registers) ? sizeof(uint32_t) : sizeof(uint64_t);
}

#elif defined(__aarch64__) || defined(__arm__)

/* A context and ptrace list the registers in the same order, up to the program counter. */
#ifdef __aarch64__
#define FIRST_IN_CONTEXT uc_mcontext.regs
#define LINK regs[30]
#define PC pc
#define SHORTEST_CALL 4
#else
#define FIRST_IN_CONTEXT uc_mcontext.arm_r0
#define LINK uregs[14]
#define PC uregs[15]
#define SHORTEST_CALL 2
#endif

bool report_registers_get(struct report_cpu *registers, pid_t thread)
{
    struct iovec set = {&registers->cpu, sizeof registers->cpu};
    return ptrace(PTRACE_GETREGSET, thread, (void *)NT_PRSTATUS, &set) == 0;
}

void report_registers_set(const struct report_cpu *registers, pid_t thread)
{
    struct iovec set = {(void *)&registers->cpu, sizeof registers->cpu};
    ptrace(PTRACE_SETREGSET, thread, (void *)NT_PRSTATUS, &set);
}

bool report_registers_from_context(struct report_cpu *registers, pid_t thread, uint64_t context,
                                   uint64_t *pc)
{
    const bool found =
        report_tracee_read(thread, context + offsetof(ucontext_t, FIRST_IN_CONTEXT), registers,
                           offsetof(struct report_cpu, cpu.PC) + sizeof registers->cpu.PC);
    *pc = registers->cpu.PC;
    return found;
}

void report_registers_undo_call(struct report_cpu *registers, pid_t thread)
{
    (void)thread;
    registers->cpu.PC = (registers->cpu.LINK & ~1UL) - SHORTEST_CALL; /* bit 0 means Thumb */
}

#endif
