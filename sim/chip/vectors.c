/* Telling a program that sets an interrupt vector by hand from one that follows a null pointer. */
#include <string.h>

#include "sim/chip/exact.h"
#include "sim/chip/transfer.h"
#include "sim/pe/call.h"

enum {
    STORE_REGISTER = 0x89,
    STORE_EAX = 0xa3,
    STORE_CONSTANT = 0xc7,
    CHIP_RTI = 0x1d2,
    CHIP_BRANCH = 0xe8, /* the low byte; the distance is above it */
};

/* Of an x86 memory operand: its ModR/M byte, any SIB byte, and the displacement. */
static size_t operand_bytes(const uint8_t *operand)
{
    const unsigned mode = operand[0] >> 6;
    const bool has_sib = (operand[0] & 7) == 4;
    const bool has_no_base = mode == 0 && (operand[has_sib] & 7) == 5;
    return 1 + has_sib + (mode == 1 ? 1 : mode == 2 || has_no_base ? 4 : 0);
}

/* 0 for an instruction that is no plain store of a word. */
static uint32_t stored_word(const uint8_t *opcode, const greg_t *registers)
{
    uint32_t word = 0;
    if (*opcode == STORE_EAX)
        word = (uint32_t)registers[REG_EAX];
    else if (*opcode == STORE_REGISTER) /* a context has the registers in reverse order */
        word = (uint32_t)registers[REG_EAX - (opcode[1] >> 3 & 7)];
    else if (*opcode == STORE_CONSTANT)
        memcpy(&word, opcode + 1 + operand_bytes(opcode + 1), sizeof word);
    return word;
}

bool sim_vector_is_set_by(const uint8_t *opcode, const greg_t *registers)
{
    const uint32_t word = stored_word(opcode, registers);
    const bool is_branch = (uint8_t)word == CHIP_BRANCH && word > UINT16_MAX;
    if (is_branch) {
        sim_call_enter("a store to a vector", opcode);
        sim_exact_warn(SIM_CHIP_WARNING_VECTOR,
                       "a branch stored in an interrupt vector is not taken here, so its handler "
                       "will not run: use e_irq_attach");
    }
    return is_branch || (uint16_t)word == CHIP_RTI;
}
