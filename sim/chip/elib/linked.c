/* The part of e-lib that lies in the program itself. */
#include "sim/chip/program.h"

/* Constant to the program; the library fills them in. One that does without e-lib may have its own.
 */
SIM_EXPORTED struct sim_group_config e_group_config __attribute__((weak));
SIM_EXPORTED struct sim_dram_config e_emem_config __attribute__((weak));

/*
 * The assembler turns an asm statement into a function (operations.awk), which calls elib_asm_idle
 * for `idle`, and so on. The compiler expects no register to change: that function has saved the
 * general ones, and this saves the rest. The C function gets the statement's place, %eax and %edx.
 */
__asm__(".pushsection .text\n"
        ".irp name, idle, gie, gie_before_idle, gid, wand, wand_before_idle, trap, mbkpt, "
        "movfs, movts, testset\n"
        ".globl elib_asm_\\name\n"
        ".type elib_asm_\\name, @function\n"
        "elib_asm_\\name:\n"
        "    .cfi_startproc\n"
        "    push %ebp\n"
        "    .cfi_adjust_cfa_offset 4\n"
        "    .cfi_offset %ebp, -8\n"
        "    mov %esp, %ebp\n"
        "    .cfi_def_cfa_register %ebp\n"
        "    sub $528, %esp\n"
        "    and $-16, %esp\n"
        "    fxsave 16(%esp)\n"
        "    emms\n"
        "    mov %edx, 8(%esp)\n"
        "    mov %eax, 4(%esp)\n"
        "    mov (%ebp), %eax\n"
        "    mov 4(%eax), %eax\n"
        "    mov %eax, (%esp)\n"
        "    call elib_\\name\n"
        "    fxrstor 16(%esp)\n"
        "    leave\n"
        "    .cfi_def_cfa %esp, 4\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".size elib_asm_\\name, . - elib_asm_\\name\n"
        ".endr\n"
        ".popsection");

/* Each is null unless a handler has the attribute interrupt("NAME"); the linker marks its start. */
extern void software_exception(void) __asm__("__start_e_vector_software_exception")
    __attribute__((weak));
extern void page_miss(void) __asm__("__start_e_vector_page_miss") __attribute__((weak));
extern void timer0(void) __asm__("__start_e_vector_timer0") __attribute__((weak));
extern void timer1(void) __asm__("__start_e_vector_timer1") __attribute__((weak));
extern void message(void) __asm__("__start_e_vector_message") __attribute__((weak));
extern void dma0(void) __asm__("__start_e_vector_dma0") __attribute__((weak));
extern void dma1(void) __asm__("__start_e_vector_dma1") __attribute__((weak));
extern void wand(void) __asm__("__start_e_vector_wand") __attribute__((weak));
extern void swi(void) __asm__("__start_e_vector_swi") __attribute__((weak));

void (*const elib_vectors[])(void) = {
    NULL, software_exception, page_miss, timer0, timer1, message, dma0, dma1, wand, swi};
