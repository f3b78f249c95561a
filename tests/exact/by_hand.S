/* Functions in the chip's assembly that only move special registers. */
#define UPPER 0x12340000

        .section .text;
        .global _swap_timer             ; as older compilers name it
        .balign 4
_swap_timer:
        mov     r1, r0
        movt    r1, %high(UPPER)
        movfs   r0, ctimer1             // the result
        movts   ctimer1, r1;
        rts
        .size _swap_timer, .-_swap_timer

        .global clear_wand_flag
clear_wand_flag:
        str     r0, [sp, #-1]
        str     r1, [sp, #-2]
        mov     r1, %low(#~8)
        movt    r1, %high(#~8)
        movfs   r0, status
        and     r0, r0, r1
        movts   status, r0
        ldr     r1, [sp, #-2]
        ldr     r0, [sp, #-1]
        rti
