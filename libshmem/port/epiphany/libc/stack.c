/* With -finstrument-functions, each function checks the stack, so none can leap over the guard. */
#include "libshmem/port/epiphany/chip.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the compiler calls these */
void __cyg_profile_func_enter(void *function, void *caller) __attribute__((weak));
void __cyg_profile_func_exit(void *function, void *caller) __attribute__((weak));

void __cyg_profile_func_enter(void *function, void *caller)
{
    (void)function, (void)caller;
    intptr_t stack; /* a huge frame takes it below 0 */
    __asm__("mov %0, sp" : "=r"(stack));
    if (stack >= (intptr_t)chip_guard + CHIP_GUARD_BYTES)
        return;
    __asm__ volatile("mov sp, %%low(chip_stack_top)\nmov r0, %0\nb chip_halt"
                     :
                     : "r"(MAILBOX_STACK_OVERFLOW));
    __builtin_unreachable();
}

void __cyg_profile_func_exit(void *function, void *caller)
{
    (void)function, (void)caller;
}
/* NOLINTEND(bugprone-reserved-identifier) */
