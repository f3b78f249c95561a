/*
 * From reset to main, and from exit to the halt. Nothing here clears memory, which could wipe a
 * faster core's write: the linker script makes zeroed data a part of the loaded image.
 */
#include <stdlib.h>

#include "libshmem/port/epiphany/chip.h"

typedef void constructor(void);
extern constructor *const chip_constructors[] CHIP_SYMBOL(chip_constructors);

int main(int argc, char **argv);
_Noreturn void chip_main(void) CHIP_SYMBOL(chip_main);

struct chip_core chip_core;
uint32_t chip_dma_awaited;

/*
 * A core starts inside the reset interrupt, which masks all others until it returns. The loader
 * also masks each one but that, so this unmasks the exception's.
 */
__asm__(".section chip_vectors, \"ax\"\n"
        ".global chip_reset\n"
        "chip_reset:\n"
        "    b 1f\n"
        ".balign 4\n"
        "    b 2f\n"
        ".section .text.chip_reset, \"ax\"\n"
        ".balign 2\n"
        "1:  mov sp, %low(chip_stack_top)\n"
        "    mov r28, #0\n"
        "    mov r29, #0\n"
        "    mov r30, #0\n"
        "    mov r0, #0xfffc\n"
        "    movts imask, r0\n"
        "    mov r0, %low(chip_main)\n"
        "    movts iret, r0\n"
        "    rti\n"
        "2:  mov r0, #0x484\n"
        "    b chip_halt\n"
        ".text");
_Static_assert(MAILBOX_BAD_INSTRUCTION == 0x484, "the exception's handler above reports it");

enum {
    GUARD_WORDS = sizeof chip_guard / sizeof *chip_guard
};

/* Each word of the guard holds its own address, until the stack grows over it. */
static void set_guard(void)
{
    volatile uintptr_t *word = chip_guard;
    do
        *word = (uintptr_t)word;
    while (++word != chip_guard + GUARD_WORDS);
}

__attribute__((used)) void chip_halt(uint32_t status)
{
    volatile uintptr_t *word = chip_guard;
    do
        if (*word != (uintptr_t)word)
            status = MAILBOX_STACK_OVERFLOW;
    while (++word != chip_guard + GUARD_WORDS);
    register uint32_t ending CHIP_REGISTER(r0) = (status | chip_ends_job) + MAILBOX_EXITED;
    chip_mailbox()->exit[chip_pe] = ending;
    __asm__ volatile("1: trap 3\nb 1b" : : "r"(ending) : "memory");
    __builtin_unreachable();
}

void exit(int status)
{
    if (chip_run_exit_handlers)
        chip_run_exit_handlers();
    if (status == 0 && chip_core.roll_calls & 1) /* the others may be waiting in finalize */
        chip_roll_call();
    chip_halt(status & MAILBOX_STATUS_MASK);
}

/*
 * Fills the table of chip.h, row by row. Halts if there are too many cores, as there also seem to
 * be in a group that the loader did not describe. In assembly, which is shorter.
 */
CHIP_INLINE void number_cores(void)
{
    _Static_assert(MAILBOX_PES == 1 << 6 && CHIP_COLUMN_BITS == 6, "the constants below");
    uint32_t first = chip_workgroup.first_id, rows = chip_workgroup.rows;
    uint32_t pe = 0, id;
    register uint32_t col CHIP_REGISTER(r4), scratch CHIP_REGISTER(r5); /* for short instructions */
    __asm__ volatile("1:  mov %[col], #0\n"
                     "2:  lsr %[scratch], %[pe], #6\n"
                     "    bne 3f\n"
                     "    add %[id], %[first], %[col]\n"
                     "    sub %[scratch], %[id], %[own_id]\n"
                     "    moveq %[own_pe], %[pe]\n"
                     "    moveq %[id], %[scratch]\n"
                     "    lsl %[scratch], %[pe], #1\n"
                     "    strh %[id], [%[scratch], %[table]]\n"
                     "    add %[pe], %[pe], #1\n"
                     "    add %[col], %[col], #1\n"
                     "    sub %[scratch], %[col], %[cols]\n"
                     "    bne 2b\n"
                     "    add %[first], %[first], #64\n"
                     "    sub %[rows], %[rows], #1\n"
                     "    bne 1b\n"
                     "3:"
                     : [pe] "+r"(pe), [col] "=&r"(col), [id] "=&r"(id), [scratch] "=&r"(scratch),
                       [first] "+r"(first), [rows] "+r"(rows), [own_pe] "+r"(chip_pe)
                     : [cols] "r"(chip_workgroup.cols), [own_id] "r"(chip_own_id()),
                       [table] "n"(CHIP_IDS_ADDRESS / sizeof(uint16_t))
                     : "cc", "memory");
    if (scratch != 0)
        chip_halt(CHIP_EXIT_CANNOT_RUN);
    chip_pe_count = (int)pe;
}

void chip_main(void)
{
    set_guard();
    number_cores();
    constructor *const *next = chip_constructors;
    while (*next)
        (*next++)();
    exit(main(0, (char **)next)); /* the null that ends the one list makes the other */
}
