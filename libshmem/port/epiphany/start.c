/*
 * From reset to main, and from exit to the halt. Nothing here clears memory, which could wipe a
 * faster core's write: the linker script makes zeroed data a part of the loaded image.
 */
#include <stdlib.h>

#include "libshmem/port/epiphany/chip.h"

typedef void constructor(void);
extern constructor *const chip_constructors[] CHIP_SYMBOL(chip_constructors);
extern constructor *const chip_constructors_end[] CHIP_SYMBOL(chip_constructors_end);

int main(int argc, char **argv);
_Noreturn void chip_main(void) CHIP_SYMBOL(chip_main);
_Noreturn void chip_fault(void) CHIP_SYMBOL(chip_fault);

struct chip_core chip_core;

/*
 * A core starts inside the reset interrupt, which masks all others until it returns. The loader
 * also masks each one but that, so this unmasks the exception's.
 */
__asm__(".section chip_vectors, \"ax\"\n"
        ".global chip_reset\n"
        "chip_reset:\n"
        "    b 1f\n"
        ".balign 4\n"
        "    b chip_fault\n"
        ".section .text.chip_reset, \"ax\"\n"
        ".balign 2\n"
        "1:  mov sp, %low(chip_stack_top)\n"
        "    mov r0, #0xfffc\n"
        "    movts imask, r0\n"
        "    mov r0, %low(chip_main)\n"
        "    movts iret, r0\n"
        "    rti\n"
        ".text");

enum {
    GUARD_WORDS = sizeof chip_guard / sizeof *chip_guard
};

/* Each word of the guard holds its own address, until the stack grows over it. */
static void set_guard(void)
{
    for (volatile uintptr_t *word = chip_guard; word != chip_guard + GUARD_WORDS; word++)
        *word = (uintptr_t)word;
}

void chip_halt(uint32_t status)
{
    for (volatile uintptr_t *word = chip_guard; word != chip_guard + GUARD_WORDS; word++)
        if (*word != (uintptr_t)word)
            status = MAILBOX_STACK_OVERFLOW;
    const uint32_t ending = status | chip_core.ends_job | MAILBOX_EXITED;
    chip_mailbox()->exit[chip_core.pe] = ending;
    __asm__ volatile("mov r0, %0\n1: trap 3\nb 1b" : : "r"(ending) : "memory");
    __builtin_unreachable();
}

void chip_fault(void)
{
    chip_halt(MAILBOX_BAD_INSTRUCTION);
}

void exit(int status)
{
    if (chip_run_exit_handlers)
        chip_run_exit_handlers();
    if (status == 0 && chip_core.roll_calls & 1) /* the others may be waiting in finalize */
        chip_roll_call();
    chip_halt(status & MAILBOX_STATUS_MASK);
}

/* Row by row. False if there are too many, or the loader did not describe the group. */
static bool number_cores(void)
{
    const struct chip_workgroup *const group = &chip_workgroup;
    uint32_t own;
    __asm__("movfs %0, coreid" : "=r"(own));
    int pe = 0;
    for (uint32_t row = 0; row != group->rows; row++) {
        for (uint32_t col = 0; col != group->cols; col++, pe++) {
            if (pe == MAILBOX_PES)
                return false;
            const uint32_t id = group->first_id + (row << CHIP_COLUMN_BITS) + col;
            *chip_id(pe) = (uint16_t)id;
            if (id == own)
                chip_core.pe = pe;
        }
    }
    chip_core.pe_count = pe;
    *chip_id(chip_core.pe) = 0;
    return pe != 0;
}

void chip_main(void)
{
    set_guard();
    if (!number_cores())
        chip_halt(CHIP_EXIT_CANNOT_RUN);
    for (constructor *const *next = chip_constructors; next != chip_constructors_end; next++)
        (*next)();
    static char *no_arguments;
    exit(main(0, &no_arguments));
}
