/* Copying with the processor. The core has no cache, so every instruction saved is time saved. */
#include "libshmem/port/epiphany/chip.h"

enum {
    LEAST_REALIGNED = 24 /* bytes; aligning the ends of a shorter copy costs more than it saves */
};

typedef volatile uint32_t __attribute__((may_alias)) word;

void chip_realign(char *to, const char *from, size_t bytes) CHIP_SYMBOL(chip_realign);

/*
 * chip_copy and chip_copy_bytes (r0: to, r1: from, r2: bytes), in assembly since the compiler's
 * loops are twice as long. Copying in `pairs` hides a load's latency. `singles` copies while a
 * whole unit is left, after giving back what the loop before it took from r2 in its last test.
 */
__asm__(".macro function name\n"
        ".section .text.\\name, \"ax\"\n"
        ".balign 2\n"
        ".global \\name\n"
        ".type \\name, %function\n"
        "\\name:\n"
        ".endm\n"
        ".macro pairs width, count\n"
        ".rept \\count\n"
        "    ldr\\width r16, [r1], #1\n"
        "    ldr\\width r18, [r1], #1\n"
        "    str\\width r16, [r0], #1\n"
        "    str\\width r18, [r0], #1\n"
        ".endr\n"
        ".endm\n"
        ".macro singles width, bytes, owed=0\n"
        "    add r2, r2, #\\owed - \\bytes\n"
        "    blt 2f\n"
        "1:  ldr\\width r16, [r1], #1\n"
        "    str\\width r16, [r0], #1\n"
        "    sub r2, r2, #\\bytes\n"
        "    bgte 1b\n"
        "2:  add r2, r2, #\\bytes\n"
        "    beq 9f\n"
        ".endm\n"

        "function chip_copy\n"
        "    orr r3, r0, r1\n"
        "    sub r12, r2, #4\n"
        "    bne 3f\n"
        "    lsl r12, r3, #30\n"
        "    bne 8f\n"
        "    ldr r2, [r1]\n"
        "    str r2, [r0]\n"
        "    rts\n"
        "3:  lsl r12, r3, #29\n"
        "    beq 5f\n"
        "    lsl r12, r3, #30\n"
        "    beq 7f\n"
        "    b 8f\n"
        "4:  pairs d, 2\n"
        "5:  sub r2, r2, #32\n"
        "    bgte 4b\n"
        "    singles d, 8, 32\n"
        "    b 7f\n"
        "6:  pairs , 1\n"
        "7:  sub r2, r2, #8\n"
        "    bgte 6b\n"
        "    singles , 4, 8\n"
        "8:  lsl r3, r3, #31\n"
        "    bne 3f\n"
        "    singles h, 2\n"
        "    b 3f\n"
        "1:  ldrb r3, [r1], #1\n"
        "    strb r3, [r0], #1\n"
        "3:  sub r2, r2, #1\n"
        "    bgte 1b\n"
        "9:  rts\n"
        ".size chip_copy, . - chip_copy\n"

        "function chip_copy_bytes\n"
        "    orr r3, r0, r1\n"
        "    lsl r3, r3, #29\n"
        "    beq 2f\n"
        "    b chip_realign\n"
        "1:  pairs d, 8\n"
        "2:  sub r2, r2, #128\n"
        "    bgte 1b\n"
        "    add r2, r2, #128\n"
        "    bne chip_copy\n"
        "    rts\n"
        ".size chip_copy_bytes, . - chip_copy_bytes\n"
        ".text\n");

/* Each word is made of two aligned ones of the source. Every one read holds a byte that is wanted.
 */
static void copy_shifted(word *to, uintptr_t from, size_t pairs)
{
    const unsigned low_shift = from % sizeof(word) * 8, high_shift = 32 - low_shift;
    const word *source = (const word *)(from - from % sizeof(word));
    uint32_t low = *source++;
    for (; pairs > 0; pairs--) {
        __asm__("" : "+r"(source), "+r"(to), "+r"(pairs)); /* or gcc derives each from the others */
        const uint32_t middle = *source++, high = *source++;
        *to++ = low >> low_shift | middle << high_shift;
        *to++ = middle >> low_shift | high << high_shift;
        low = high;
    }
}

void chip_realign(char *to, const char *from, size_t bytes)
{
    size_t done = 0;
    if (bytes >= LEAST_REALIGNED) {
        done = -(uintptr_t)to % sizeof(uint64_t);
        chip_copy(to, from, done);
        if ((uintptr_t)(from + done) % sizeof(word) != 0) {
            const size_t pairs = (bytes - done) / sizeof(uint64_t);
            copy_shifted((word *)(to + done), (uintptr_t)(from + done), pairs);
            done += pairs * sizeof(uint64_t);
        }
    }
    chip_copy(to + done, from + done, bytes - done);
}
