/* An interrupted thread's registers. Only on x86 can a process step itself through its own code. */
#ifndef SIM_UTIL_CPU_H
#define SIM_UTIL_CPU_H

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

#if defined(__x86_64__) || defined(__i386__)
#define SIM_CPU_CAN_STEP 1

enum {
#ifdef __x86_64__
    SIM_CPU_PC = REG_RIP,
    SIM_CPU_STACK = REG_RSP,
    SIM_CPU_RESULT = REG_RAX,
    SIM_CPU_FIRST_GENERAL = REG_R8,
    SIM_CPU_LAST_GENERAL = REG_RSP,
    SIM_CPU_VECTORS_AT = 160, /* in what `fpregs` points to */
    SIM_CPU_VECTOR_BYTES = 256,
#else
    SIM_CPU_PC = REG_EIP,
    SIM_CPU_STACK = REG_ESP,
    SIM_CPU_RESULT = REG_EAX,
    SIM_CPU_FIRST_GENERAL = REG_EDI,
    SIM_CPU_LAST_GENERAL = REG_EAX,
    SIM_CPU_VECTORS_AT = 272,
    SIM_CPU_VECTOR_BYTES = 128,
#endif
    SIM_CPU_CALL_BYTES = 2,           /* of the instruction that makes a system call */
    SIM_CPU_TRAP_FLAG = 1 << 8,       /* in REG_EFL */
    SIM_CPU_FAULT_WAS_WRITE = 1 << 1, /* in REG_ERR */
};

static inline uintptr_t sim_cpu_pc(const ucontext_t *context)
{
    return (uintptr_t)context->uc_mcontext.gregs[SIM_CPU_PC];
}

/* While this is on, each instruction is followed by a SIGTRAP. */
static inline void sim_cpu_set_stepping(ucontext_t *context, bool on)
{
    greg_t *const flags = &context->uc_mcontext.gregs[REG_EFL];
    *flags = on ? *flags | SIM_CPU_TRAP_FLAG : *flags & ~(greg_t)SIM_CPU_TRAP_FLAG;
}

/* Whether a signal has interrupted the system call before `resumes_at`, which then starts again. */
static inline bool sim_cpu_restart_call(ucontext_t *context, uintptr_t resumes_at, long number)
{
    greg_t *const registers = context->uc_mcontext.gregs;
    if (sim_cpu_pc(context) == resumes_at && registers[SIM_CPU_RESULT] == -EINTR) {
        registers[SIM_CPU_PC] -= SIM_CPU_CALL_BYTES;
        registers[SIM_CPU_RESULT] = number;
    }
    return sim_cpu_pc(context) == resumes_at - SIM_CPU_CALL_BYTES;
}

#else
#define SIM_CPU_CAN_STEP 0

/* The C library starts all timed waits again after EINTR, but for sem_timedwait. */
static inline bool sim_cpu_restart_call(ucontext_t *context, uintptr_t resumes_at, long number)
{
    (void)context, (void)resumes_at, (void)number;
    return true;
}
#endif

#endif
