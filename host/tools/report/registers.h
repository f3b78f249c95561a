/* A stopped thread's general registers, as far as unwinding needs them, on each processor. */
#ifndef HOST_TOOLS_REPORT_REGISTERS_H
#define HOST_TOOLS_REPORT_REGISTERS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>
#include <sys/user.h>

#if defined(__x86_64__) || defined(__aarch64__) || defined(__arm__)
#define REPORT_KNOWS_REGISTERS

#define REPORT_I386_CODE_SEGMENT 0x23

struct report_cpu {
#ifdef __arm__
    struct user_regs cpu;
#else
    struct user_regs_struct cpu;
#endif
};

bool report_registers_get(struct report_cpu *registers, pid_t thread);
void report_registers_set(const struct report_cpu *registers, pid_t thread);

/* Changes them to those in the thread's ucontext_t at `context`, and gives its program counter. */
bool report_registers_from_context(struct report_cpu *registers, pid_t thread, uint64_t context,
                                   uint64_t *pc);

/* Takes back a call that has only just been made, so that they point into the call instruction. */
void report_registers_undo_call(struct report_cpu *registers, pid_t thread);
#endif

#endif
