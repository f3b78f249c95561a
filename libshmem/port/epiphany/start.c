/*
 * From reset to main, and from exit to the halt. Nothing here clears memory, which could wipe a
 * faster core's write: the linker script makes zeroed data a part of the loaded image.
 */
#include <signal.h>
#include <stdlib.h>

#include "libshmem/port/epiphany/chip.h"

typedef void constructor(void);
extern constructor *const chip_constructors[] CHIP_SYMBOL(chip_constructors);
extern constructor *const chip_constructors_end[] CHIP_SYMBOL(chip_constructors_end);

int main(int argc, char **argv);
_Noreturn void chip_main(void) CHIP_SYMBOL(chip_main);
_Noreturn void chip_fault(void) CHIP_SYMBOL(chip_fault);

struct chip_core chip_core;

/* A core starts inside the reset interrupt, which masks all others until it returns. */
__asm__(".section chip_vectors, \"ax\"\n"
        ".global chip_reset\n"
        "chip_reset:\n"
        "    b 1f\n"
        ".balign 4\n"
        "    b chip_fault\n"
        ".section .text.chip_reset, \"ax\"\n"
        ".balign 2\n"
        "1:  mov sp, %low(chip_stack_top)\n"
        "    mov r0, %low(chip_main)\n"
        "    movts iret, r0\n"
        "    rti\n"
        ".text");

void chip_halt(uint32_t status)
{
    const uint32_t ending = status | chip_core.ends_job;
    chip_mailbox()->exit[chip_core.pe] = ending | MAILBOX_EXITED;
    __asm__ volatile("mov r0, %0\n1: trap 3\nb 1b" : : "r"(ending) : "memory");
    __builtin_unreachable();
}

/* A misaligned access or an invalid instruction. */
void chip_fault(void)
{
    chip_halt(CHIP_EXIT_SIGNAL + SIGILL);
}

void exit(int status)
{
    if (chip_run_exit_handlers)
        chip_run_exit_handlers();
    if (status == 0 && chip_core.roll_calls & 1) /* the others may be waiting in finalize */
        chip_roll_call();
    chip_halt(status & MAILBOX_STATUS_MASK);
}

/* By adding, as a multiplication is a dozen instructions. */
static void number_cores(void)
{
    uint32_t count = 0;
    for (uint32_t row = 0; row != chip_workgroup.rows; row++, count += chip_workgroup.cols)
        if (row == chip_workgroup.row)
            chip_core.pe = (int)(count + chip_workgroup.col);
    chip_core.pe_count = (int)count;
    if (count - 1 >= MAILBOX_PES) { /* too many, or the loader did not describe the group */
        chip_core.pe = 0;
        chip_halt(CHIP_EXIT_CANNOT_RUN);
    }
}

void chip_main(void)
{
    number_cores();
    for (constructor *const *next = chip_constructors; next != chip_constructors_end; next++)
        (*next)();
    char *no_arguments = NULL;
    exit(main(0, &no_arguments));
}
