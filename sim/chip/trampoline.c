/*
 * A 32-bit handler returns into the kernel's vDSO. Newer kernels describe that code's frame only
 * from its first byte, and libdw looks one byte before, so a crash's stack would end there.
 */
#include <signal.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sim/chip/exact.h"

enum {
    HAS_RESTORER = 0x04000000,
    CLASSIC_SIGNALS = 32
};

struct kernel_action {
    void *handler;
    unsigned long flags;
    void (*restorer)(void);
    uint64_t mask;
};

__attribute__((visibility("hidden"))) void sim_signal_return(void);

/* The interrupted registers are a struct sigcontext, 160 bytes up the stack. */
__asm__(".pushsection .text\n"
        ".cfi_startproc simple\n"
        ".cfi_signal_frame\n"
        ".cfi_def_cfa %esp, 160\n"
        ".set place, 16\n"
        ".irp name, edi, esi, ebp, esp, ebx, edx, ecx, eax\n"
        ".cfi_offset %\\name, place\n"
        ".set place, place + 4\n"
        ".endr\n"
        ".cfi_offset %eip, 56\n"
        "    nop\n"
        ".globl sim_signal_return\n"
        ".hidden sim_signal_return\n"
        "sim_signal_return:\n"
        "    mov $173, %eax\n" /* rt_sigreturn */
        "    int $0x80\n"
        ".cfi_endproc\n"
        ".popsection");

void sim_trampoline_install(void)
{
    for (int number = 1; number < CLASSIC_SIGNALS; number++) {
        struct kernel_action action;
        if (syscall(SYS_rt_sigaction, number, NULL, &action, sizeof action.mask) != 0 ||
            !(action.flags & SA_SIGINFO))
            continue;
        action.flags |= HAS_RESTORER;
        action.restorer = sim_signal_return;
        syscall(SYS_rt_sigaction, number, &action, NULL, sizeof action.mask);
    }
}
