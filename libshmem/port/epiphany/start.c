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

void chip_halt(uint32_t ending)
{
    chip_mailbox()->exit[chip_core.pe] = ending | MAILBOX_EXITED;
    register uint32_t status __asm__("r0") = ending;
    for (;;)
        __asm__ volatile("trap 3" : : "r"(status) : "memory");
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

/* A table, because the core has no division and a slow multiplication. */
static void number_cores(void)
{
    const struct chip_workgroup *group = &chip_workgroup;
    int pe = 0;
    for (uint32_t row = 0, col = 0; row != group->rows; pe++) {
        if (pe == MAILBOX_PES)
            chip_halt(CHIP_EXIT_CANNOT_RUN);
        if (row == group->row && col == group->col)
            chip_core.pe = pe;
        chip_core.ids[pe] = (uint16_t)(group->first_id + (row << CHIP_COLUMN_BITS) + col);
        if (++col == group->cols) {
            col = 0;
            row++;
        }
    }
    if (pe == 0) /* the loader did not describe the group */
        chip_halt(CHIP_EXIT_CANNOT_RUN);
    chip_core.pe_count = pe;
}

void chip_main(void)
{
    number_cores();
    for (constructor *const *next = chip_constructors; next != chip_constructors_end; next++)
        (*next)();
    char *no_arguments = NULL;
    exit(main(0, &no_arguments));
}
