/*
 * What hooks.awk makes a program call; it is linked into the program. The compiler expects these to
 * change no register but the flags and, at a load or store, %eax. They have no lines, so that gdb
 * does not step into them.
 */
#include "sim/chip/access.h"
#include "sim/chip/filter.h"

#define TEXT(value) #value
#define NUMBER(macro) TEXT(macro)

_Static_assert(SIM_USE_STORE == 1 && SIM_USE_VOLATILE == 2 && SIM_USE_ALIGNED == 4 &&
                   SIM_USE_POLLING == 16 && SIM_USE_CONSTANT == 32,
               "the assembly has these as numbers");
_Static_assert(offsetof(struct sim_filter, returned_at) == 0x10000 &&
                   offsetof(struct sim_filter, follows_calls) == 0x10004 &&
                   offsetof(struct sim_filter, skips_hooks) == 0x10008,
               "and these");

/* clang-format off */
__asm__(".globl epimesh_passes, epimesh_returned_at, epimesh_skips_hooks\n"
        ".set epimesh_passes, " NUMBER(SIM_FILTER_AT) "\n"
        ".set epimesh_returned_at, epimesh_passes + 0x10000\n"
        ".set follows_calls, epimesh_passes + 0x10004\n"
        ".set epimesh_skips_hooks, epimesh_passes + 0x10008\n"
        ".set STORE, 1; .set VOLATILE, 2; .set ALIGNED, 4; .set POLLING, 16; .set CONSTANT, 32\n"
        ".set RANGE, " NUMBER(SIM_FILTER_RANGE) "\n"
        ".pushsection .text.epimesh_thunks, \"ax\"\n"

        ".macro begin name\n"
        "    .globl epimesh_\\name; .type epimesh_\\name, @function\n"
        "epimesh_\\name:\n"
        "    .cfi_startproc\n"
        ".endm\n"
        ".macro end name\n"
        "    .cfi_endproc; .size epimesh_\\name, . - epimesh_\\name\n"
        ".endm\n"

        /* The frame has four arguments, and then the SSE registers. */
        ".macro open_frame\n"
        "    push %ebp; .cfi_adjust_cfa_offset 4; .cfi_offset %ebp, -8\n"
        "    mov %esp, %ebp; .cfi_def_cfa_register %ebp\n"
        "    push %eax; push %ecx; push %edx\n"
        "    sub $144, %esp; and $-16, %esp\n"
        ".endm\n"
        ".macro close_frame\n"
        "    mov -4(%ebp), %eax; mov -8(%ebp), %ecx; mov -12(%ebp), %edx\n"
        "    leave; .cfi_def_cfa %esp, 4; .cfi_restore %ebp\n"
        ".endm\n"
        ".macro call_keeping_sse function\n"
        "    .irp n, 0, 1, 2, 3, 4, 5, 6, 7; movaps %xmm\\n, 16 + 16 * \\n(%esp); .endr\n"
        "    call \\function\n"
        "    .irp n, 0, 1, 2, 3, 4, 5, 6, 7; movaps 16 + 16 * \\n(%esp), %xmm\\n; .endr\n"
        ".endm\n"

        /* The site is in %eax, and the address on the stack. DRAM, and other memory that has SRAM's
         * low 16 bits, is judged by the table's upper half. */
        ".macro access name, bytes, use, width\n"
        "    begin \\name\n"
        "    cmpb $0x8e, 7(%esp); je 1f; cmpb $0x8f, 7(%esp); je 1f\n"
        "    testl $0xf8000, 4(%esp); jz 3f\n"
        "1:  push %eax; .cfi_adjust_cfa_offset 4\n"
        "    movzbl 8(%esp), %eax; cmpb $\\width, epimesh_passes + 0x8000(%eax)\n"
        "    pop %eax; .cfi_adjust_cfa_offset -4\n"
        "    jb 3f\n"
        "    ret\n"
        "3:  open_frame\n"
        /* For a report, the site stands in for the return address. gdb's `next` awaits the real one. */
        "    mov 4(%ebp), %ecx; mov %ecx, -4(%ebp); mov %eax, 4(%ebp)\n"
        "    mov %eax, 12(%esp); movl $\\use, 8(%esp)\n"
        "    mov \\bytes, %eax; mov %eax, 4(%esp)\n"
        "    mov 8(%ebp), %eax; mov %eax, (%esp)\n"
        "    call_keeping_sse sim_filter_see\n"
        "    mov -4(%ebp), %eax; mov %eax, 4(%ebp)\n"
        "    close_frame\n"
        "    ret\n"
        "    end \\name\n"
        ".endm\n"
        ".macro accesses kind, bytes, use, width\n"
        "    access \\kind\\()read\\bytes, $\\bytes, \\use, \\width\n"
        "    access \\kind\\()write\\bytes, $\\bytes, \\use+STORE, \\width\n"
        ".endm\n"
        ".irp bytes, 1, 2, 4, 8, 16\n"
        "    .set width, \\bytes - \\bytes / 16 * 8\n"
        "    accesses , \\bytes, ALIGNED, width\n"
        "    accesses volatile_, \\bytes, ALIGNED+VOLATILE, width\n"
        "    accesses unaligned_, \\bytes, 0, 1\n"
        "    accesses unaligned_volatile_, \\bytes, VOLATILE, 1\n"
        "    access polling_read\\bytes, $\\bytes, ALIGNED+POLLING, width\n"
        "    access write\\bytes\\()_constant, $\\bytes, ALIGNED+STORE+CONSTANT, width\n"
        ".endr\n"
        "access read_range, 12(%ebp), RANGE, 1\n"
        "access write_range, 12(%ebp), RANGE+STORE, 1\n"

        ".macro entry_arguments slot\n"
        "    mov 4(%ebp), %eax; mov %eax, (%esp)\n"
        "    lea \\slot(%ebp), %eax; mov %eax, 4(%esp)\n"
        ".endm\n"
        /* The function's own return address lies `slot` bytes above %ebp. */
        ".macro entry name, slot\n"
        "    begin \\name\n"
        "    cmpl $0, follows_calls; jne 1f\n"
        "    ret\n"
        "1:  open_frame\n"
        "    entry_arguments \\slot\n"
        "    call sim_twin_try_enter\n"
        "    test %al, %al; jnz 2f\n"
        "    entry_arguments \\slot\n"
        "    call_keeping_sse sim_twin_enter\n"
        "2:  close_frame\n"
        "    ret\n"
        "    end \\name\n"
        ".endm\n"
        "entry enter, 8\n"
        "entry enter_framed, 12\n"

        /* The stack pointer has moved; the argument says how far down, or is 0 if it went up. The
         * flags may be live. */
        "begin resize\n"
        "    pushf; .cfi_adjust_cfa_offset 4\n"
        "    cmpl $0, follows_calls; je 1f\n"
        "    call resize; 1:\n"
        "    popf; .cfi_adjust_cfa_offset -4\n"
        "    ret $4\n"
        "end resize\n"
        "resize: .cfi_startproc\n"
        "    open_frame\n"
        "    mov 12(%ebp), %eax; mov %eax, (%esp)\n"
        "    lea 20(%ebp), %eax; mov %eax, 4(%esp)\n"
        "    mov 16(%ebp), %eax; mov %eax, 8(%esp)\n"
        "    call_keeping_sse sim_twin_resize\n"
        "    close_frame\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".popsection");
/* clang-format on */
