#include "host/tools/report/decode.h"

#include <string.h>

#include "host/tools/report/tracee.h"
#include "sim/util/size.h"

enum {
    LONGEST_INSTRUCTION = 15,
    MOST_MOVES = 8,   /* between an atomic and the test of its flags */
    FENCE_DEPTH = 64, /* a fence adds nothing to a word at most so far below the stack */
    TWO_BYTES = 0x0f, /* opcodes that begin with this are written 0x0fNN here */
    SHORT_OPERAND = 0x66,
    LOCK = 0xf0,
    REX = 0x40,
    REX_BASE = 1,
    REX_INDEX = 2,
    REX_WIDE = 8,
    /* In the fields of ModRM and SIB. */
    IN_REGISTER = 3,
    HAS_SIB = 4,
    NO_INDEX = 4,
    NO_BASE = 5,
    ANY_REG = 8,
    FULL_SIZE = 0, /* as the prefixes say */
    VECTOR = 16,   /* at most; a report shows no value of that size */
};

struct instruction {
    uint8_t code[2 * LONGEST_INSTRUCTION + 2];
    size_t at;
    unsigned opcode, rex;
    size_t operand_bytes;
    bool is_locked;
};

struct form {
    unsigned opcode, reg;
    uint8_t bytes, immediate_bytes;
};

static const struct form counts[] = {
    {0x80, 0, 1, 1},
    {0x83, 0, FULL_SIZE, 1}, /* add a small constant */
    {0x80, 5, 1, 1},
    {0x83, 5, FULL_SIZE, 1}, /* sub */
    {0xfe, 0, 1, 0},
    {0xff, 0, FULL_SIZE, 0}, /* inc */
    {0xfe, 1, 1, 0},
    {0xff, 1, FULL_SIZE, 0}, /* dec */
    {0x81, 0, FULL_SIZE, 4},
    {0x81, 5, FULL_SIZE, 4}, /* add or sub a large constant */
    {0x01, ANY_REG, FULL_SIZE, 0},
    {0x29, ANY_REG, FULL_SIZE, 0}, /* or a register */
};

static const struct form stores[] = {{0x89, ANY_REG, FULL_SIZE, 0}};

static const struct form loads[] = {
    {0x8a, ANY_REG, 1, 0},
    {0x8b, ANY_REG, FULL_SIZE, 0}, /* mov */
    {0x0fb6, ANY_REG, 1, 0},
    {0x0fb7, ANY_REG, 2, 0}, /* movzx */
    {0x0fbe, ANY_REG, 1, 0},
    {0x0fbf, ANY_REG, 2, 0}, /* movsx */
    {0x63, ANY_REG, 4, 0},   /* movsxd */
    {0x38, ANY_REG, 1, 0},
    {0x39, ANY_REG, FULL_SIZE, 0}, /* cmp */
    {0x3a, ANY_REG, 1, 0},
    {0x3b, ANY_REG, FULL_SIZE, 0}, /* cmp */
    {0x80, 7, 1, 1},
    {0x81, 7, FULL_SIZE, 4}, /* cmp with a constant */
    {0x83, 7, FULL_SIZE, 1}, /* and with a small one */
    {0x84, ANY_REG, 1, 0},
    {0x85, ANY_REG, FULL_SIZE, 0}, /* test */
    {0xf6, 0, 1, 1},
    {0xf7, 0, FULL_SIZE, 4}, /* test with a constant */
    {0x86, ANY_REG, 1, 0},
    {0x87, ANY_REG, FULL_SIZE, 0}, /* xchg */
    {0x0fb0, ANY_REG, 1, 0},
    {0x0fb1, ANY_REG, FULL_SIZE, 0}, /* cmpxchg */
    {0x0fc0, ANY_REG, 1, 0},
    {0x0fc1, ANY_REG, FULL_SIZE, 0}, /* xadd */
    {0x0fab, ANY_REG, FULL_SIZE, 0},
    {0x0fb3, ANY_REG, FULL_SIZE, 0}, /* bts, btr */
    {0x0fbb, ANY_REG, FULL_SIZE, 0}, /* btc */
    {0x0fba, ANY_REG, FULL_SIZE, 1}, /* those or bt, with a constant */
    {0x03, ANY_REG, FULL_SIZE, 0},
    {0x0b, ANY_REG, FULL_SIZE, 0}, /* add, or */
    {0x23, ANY_REG, FULL_SIZE, 0}, /* and */
    {0x0f10, ANY_REG, VECTOR, 0},  /* movss, movsd */
    {0x0f2e, ANY_REG, VECTOR, 0},
    {0x0f2f, ANY_REG, VECTOR, 0}, /* ucomisd, comisd */
};

/* These matter only with a lock, as C's atomics. */
static const struct form masks[] = {
    {0x80, 1, 1, 1},       {0x81, 1, FULL_SIZE, 4},       {0x83, 1, FULL_SIZE, 1},
    {0x08, ANY_REG, 1, 0}, {0x09, ANY_REG, FULL_SIZE, 0}, /* or */
    {0x80, 4, 1, 1},       {0x81, 4, FULL_SIZE, 4},       {0x83, 4, FULL_SIZE, 1},
    {0x20, ANY_REG, 1, 0}, {0x21, ANY_REG, FULL_SIZE, 0}, /* and */
    {0x80, 6, 1, 1},       {0x81, 6, FULL_SIZE, 4},       {0x83, 6, FULL_SIZE, 1},
    {0x30, ANY_REG, 1, 0}, {0x31, ANY_REG, FULL_SIZE, 0}, /* xor */
};

static void read_opcode(struct instruction *instruction, bool is_64_bit)
{
    static const char prefixes[] = "\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3";
    const uint8_t *const code = instruction->code;
    size_t at = 0;
    instruction->operand_bytes = sizeof(uint32_t);
    for (; at < LONGEST_INSTRUCTION && memchr(prefixes, code[at], sizeof prefixes - 1); at++)
        if (code[at] == SHORT_OPERAND)
            instruction->operand_bytes = sizeof(uint16_t);
    instruction->is_locked = memchr(code, LOCK, at) != NULL;
    if (is_64_bit && (code[at] & 0xf0) == REX)
        instruction->rex = code[at++];
    if (instruction->rex & REX_WIDE)
        instruction->operand_bytes = sizeof(uint64_t);
    instruction->opcode = code[at++];
    if (instruction->opcode == TWO_BYTES)
        instruction->opcode = TWO_BYTES << 8 | code[at++];
    instruction->at = at;
}

static int64_t take_displacement(struct instruction *instruction, size_t bytes)
{
    int32_t value = 0;
    memcpy(&value, instruction->code + instruction->at, bytes);
    instruction->at += bytes;
    return bytes == 1 ? (int8_t)value : value;
}

static uint64_t address_of(struct instruction *instruction, const struct report_stepper *stepper,
                           size_t immediate_bytes)
{
    const uint64_t *const registers = stepper->registers.general;
    const bool is_64_bit = stepper->word_bytes == sizeof(uint64_t);
    const unsigned modrm = instruction->code[instruction->at++], mode = modrm >> 6;
    unsigned base = modrm & 7;
    const bool has_sib = base == HAS_SIB;
    uint64_t address = 0;
    if (has_sib) {
        const unsigned sib = instruction->code[instruction->at++];
        const unsigned index = (sib >> 3 & 7) | (instruction->rex & REX_INDEX ? 8 : 0);
        address = index == NO_INDEX ? 0 : registers[index] << (sib >> 6);
        base = sib & 7;
    }
    const bool has_base = mode != 0 || base != NO_BASE;
    address += (uint64_t)take_displacement(instruction, !has_base || mode == 2 ? 4 : mode);
    if (has_base)
        address += registers[base | (instruction->rex & REX_BASE ? 8 : 0)];
    else if (is_64_bit && !has_sib)
        address += stepper->pc + instruction->at + immediate_bytes;
    return is_64_bit ? address : (uint32_t)address;
}

/* A test for overflow, as UBSan puts after every addition, does not make a counter a limit. */
static bool decides(unsigned opcode)
{
    const unsigned family = opcode >> 4, condition = opcode & 0xf;
    if (condition < 2)
        return false;
    return family == 0x7 || family == 0x0f8 || family == 0x0f4 || family == 0x0f9;
}

/* Of what compilers make of a loop that only counts. */
static bool idles(unsigned opcode, unsigned modrm)
{
    const bool is_arithmetic = opcode < 0x40 && opcode % 8 < 4;
    if (is_arithmetic || opcode == 0x81 || opcode == 0x83 || opcode == 0x85 || opcode == 0x89 ||
        opcode == 0xff)
        return modrm >> 6 == IN_REGISTER;
    return opcode == 0x90 || opcode == 0x0f1f || opcode == 0xeb || /* nop, pause, a short jump */
           opcode == 0x3d || opcode == 0x8d || opcode >> 4 == 4;   /* cmp, lea, inc and dec */
}

static struct report_decoded decode_decision(struct instruction *instruction, uint64_t pc)
{
    const unsigned family = instruction->opcode >> 4;
    if (family != 0x7 && family != 0x0f8)
        return (struct report_decoded){.effect = REPORT_DECIDES};
    const int64_t distance = take_displacement(instruction, family == 0x7 ? 1 : 4);
    return (struct report_decoded){REPORT_BRANCHES, pc + instruction->at + (uint64_t)distance,
                                   instruction->at};
}

static bool calls(unsigned opcode, unsigned modrm)
{
    const unsigned reg = modrm >> 3 & 7;
    return opcode == 0xe8 || opcode == 0xe9 || (opcode == 0xff && (reg == 2 || reg == 4));
}

static bool asks_outside(unsigned opcode)
{
    static const unsigned opcodes[] = {
        0x0f05, 0x0f34, 0xcd,   /* syscall, sysenter, int */
        0x0f31, 0x0f01, 0x0fc7, /* rdtsc, rdtscp, rdrand */
        0x9c,   0x9d,           /* pushf, popf: they would see or set the trap flag */
    };
    for (size_t i = 0; i < sizeof opcodes / sizeof *opcodes; i++)
        if (opcodes[i] == opcode)
            return true;
    return false;
}

/* Null unless the instruction has one of these forms, and an operand in memory. */
static const struct form *find_form(const struct instruction *instruction, const struct form *forms,
                                    size_t count)
{
    const unsigned modrm = instruction->code[instruction->at];
    for (size_t i = 0; i < count && modrm >> 6 != IN_REGISTER; i++)
        if (forms[i].opcode == instruction->opcode &&
            (forms[i].reg == ANY_REG || forms[i].reg == (modrm >> 3 & 7)))
            return &forms[i];
    return NULL;
}

/* Moves leave the flags alone. False for any other instruction. */
static bool skip_move(struct instruction *instruction, const struct report_stepper *stepper)
{
    const unsigned opcode = instruction->opcode;
    const size_t full_bytes = instruction->operand_bytes;
    if (opcode >> 4 == 0xb) { /* a constant to a register */
        instruction->at += opcode & 8 ? full_bytes : 1;
        return true;
    }
    const bool widens = opcode == 0x63 || (opcode | 9) == 0x0fbf;
    if (!widens && opcode >> 2 != 0x88 >> 2 && opcode != 0x8d && (opcode | 1) != 0xc7)
        return false;
    if (instruction->code[instruction->at] >> 6 == IN_REGISTER)
        instruction->at++;
    else
        address_of(instruction, stepper, 0);
    if ((opcode | 1) == 0xc7)
        instruction->at += opcode & 1 ? size_min(full_bytes, sizeof(uint32_t)) : 1;
    return true;
}

static bool is_followed_by_decision(const struct instruction *instruction,
                                    const struct report_stepper *stepper)
{
    uint64_t pc = stepper->pc + instruction->at;
    for (int moves = 0; moves <= MOST_MOVES; moves++) {
        struct instruction next = {0};
        if (!report_tracee_read(stepper->thread, pc, next.code, LONGEST_INSTRUCTION))
            return false;
        read_opcode(&next, stepper->word_bytes == sizeof(uint64_t));
        if (!skip_move(&next, stepper))
            return decides(next.opcode);
        pc += next.at;
    }
    return false;
}

static struct report_decoded decode_access(struct instruction *instruction,
                                           const struct report_stepper *stepper)
{
    const struct form *const load = find_form(instruction, loads, sizeof loads / sizeof *loads);
    const struct form *const store = find_form(instruction, stores, 1);
    const struct form *const mask =
        instruction->is_locked ? find_form(instruction, masks, sizeof masks / sizeof *masks) : NULL;
    const struct form *const form =
        load    ? load
        : store ? store
        : mask  ? mask
                : find_form(instruction, counts, sizeof counts / sizeof *counts);
    if (!form)
        return (struct report_decoded){.effect = REPORT_COMPUTES};
    const size_t bytes = form->bytes == FULL_SIZE ? instruction->operand_bytes : form->bytes;
    const size_t immediate = form->immediate_bytes < bytes ? form->immediate_bytes : bytes;
    const uint64_t address = address_of(instruction, stepper, immediate);
    if (load || store)
        return (struct report_decoded){load ? REPORT_LOADS : REPORT_STORES, address, bytes};
    /* A loop may poll by an atomic that changes nothing, and test only its flags. */
    const bool is_zero = immediate > 0 && take_displacement(instruction, immediate) == 0;
    if ((mask || is_zero) && is_followed_by_decision(instruction, stepper))
        return (struct report_decoded){REPORT_LOADS, address, bytes};
    if (is_zero && stepper->registers.general[REPORT_STACK_POINTER] - address <= FENCE_DEPTH)
        return (struct report_decoded){.effect = REPORT_IDLES};
    return (struct report_decoded){REPORT_COUNTS, address, bytes};
}

struct report_decoded report_decode(const struct report_stepper *stepper, const uint8_t *first_byte)
{
    enum {
        BREAKPOINT = 0xcc,
        LOAD_EAX = 0xa1 /* from an address that follows */
    };
    struct instruction instruction = {0};
    const bool is_64_bit = stepper->word_bytes == sizeof(uint64_t);
    if (!report_tracee_read(stepper->thread, stepper->pc, instruction.code, LONGEST_INSTRUCTION))
        return (struct report_decoded){.effect = REPORT_ASKS_OUTSIDE};
    if (first_byte)
        instruction.code[0] = *first_byte;
    read_opcode(&instruction, is_64_bit);
    if (instruction.opcode == BREAKPOINT)
        return (struct report_decoded){.effect = REPORT_TRAPS};
    if (asks_outside(instruction.opcode))
        return (struct report_decoded){.effect = REPORT_ASKS_OUTSIDE};
    if (decides(instruction.opcode))
        return decode_decision(&instruction, stepper->pc);
    if (instruction.opcode == LOAD_EAX && !is_64_bit)
        return (struct report_decoded){REPORT_LOADS, (uint32_t)take_displacement(&instruction, 4),
                                       instruction.operand_bytes};

    const unsigned modrm = instruction.code[instruction.at];
    if (calls(instruction.opcode, modrm))
        return (struct report_decoded){.effect = REPORT_CALLS};
    if (idles(instruction.opcode, modrm))
        return (struct report_decoded){.effect = REPORT_IDLES};
    return decode_access(&instruction, stepper);
}

bool report_is_race_test(const struct report_stepper *stepper)
{
    static const uint8_t compare[] = {0x48, 0x39, 0x3d}, /* cmp %rdi, END(%rip) */
        call_hook[] = {0x74, 0x0e, 0x48, 0x8d, 0x35};    /* je past the call; lea END(%rip), %rsi */
    uint8_t code[sizeof compare + sizeof(int32_t) + sizeof call_hook];
    return report_tracee_read(stepper->thread, stepper->pc, code, sizeof code) &&
           memcmp(code, compare, sizeof compare) == 0 &&
           memcmp(code + sizeof code - sizeof call_hook, call_hook, sizeof call_hook) == 0;
}
