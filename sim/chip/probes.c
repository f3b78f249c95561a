/* Counting at the probes of sim/segment/probes.h. */
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "sim/chip/exact.h"
#include "sim/pe/count.h"
#include "sim/pe/report.h"
#include "sim/segment/probes.h"
#include "sim/util/elf.h"
#include "sim/util/size.h"

#define OWN_PROGRAM "/proc/self/exe"

enum {
    PROBE_BYTES = 5,
    CALL_OPCODE = 0xe8,
    SLOT_BYTES = 4, /* no two probes start in one such piece of code */
};

static struct slot {
    struct sim_counters_probe *counter;
    struct sim_probe_record record;
} * slots;
static uintptr_t code_begin = UINTPTR_MAX, code_end;

__attribute__((visibility("hidden"))) void sim_probe_entry(void);
__attribute__((visibility("hidden"), regparm(3))) void sim_probe_count(uint32_t eax, uint32_t edx,
                                                                       const uint32_t *stack);

/* A probe may stand anywhere, so this keeps every register, and the flags: lahf lacks only OF. */
__asm__(".pushsection .text\n"
        ".globl sim_probe_entry\n"
        ".hidden sim_probe_entry\n"
        "sim_probe_entry:\n"
        ".cfi_startproc\n"
        ".irp name, eax, edx, ecx\n"
        "    push %\\name\n"
        ".cfi_adjust_cfa_offset 4\n"
        ".endr\n"
        "    lahf\n"
        "    seto %al\n"
        "    push %eax\n"
        ".cfi_adjust_cfa_offset 4\n"
        "    mov 12(%esp), %eax\n"
        "    lea 16(%esp), %ecx\n"
        "    call sim_probe_count\n"
        "    pop %eax\n"
        ".cfi_adjust_cfa_offset -4\n"
        "    add $127, %al\n"
        "    sahf\n"
        ".irp name, ecx, edx, eax\n"
        "    pop %\\name\n"
        ".cfi_adjust_cfa_offset -4\n"
        ".endr\n"
        "    ret\n"
        ".cfi_endproc\n"
        ".popsection");

#define KEEPS_SSE __attribute__((target("general-regs-only")))

static KEEPS_SSE int bits_of(uint64_t number, bool is_signed)
{
    number = is_signed && (int64_t)number < 0 ? -number : number;
    return number ? 64 - __builtin_clzll(number) : 0;
}

/* The return address is on top of the stack. */
__attribute__((used, regparm(3))) KEEPS_SSE void sim_probe_count(uint32_t eax, uint32_t edx,
                                                                 const uint32_t *stack)
{
    const struct slot *const slot = &slots[(*stack - PROBE_BYTES - code_begin) / SLOT_BYTES];
    const bool is_signed = slot->record.is_signed;
    slot->counter->runs++;
    if (slot->record.kind == SIM_PROBE_STATEMENTS)
        return;
    const uint32_t quotient = slot->record.kind == SIM_PROBE_DIVISION ? eax : edx;
    const int bits = slot->record.kind == SIM_PROBE_LONG_DIVISION
                         ? bits_of((uint64_t)stack[2] << 32 | stack[1], is_signed) + 1 -
                               bits_of((uint64_t)stack[4] << 32 | stack[3], is_signed)
                         : bits_of(is_signed ? (uint64_t)(int32_t)quotient : quotient, is_signed) -
                               slot->record.shift % 32;
    if (bits <= 0)
        slot->counter->zero_quotients++;
    else
        slot->counter->quotient_bits += (unsigned)bits;
}

static void arm(const struct sim_probe_record *record, struct sim_counters_probe *counter)
{
    slots[(record->address - code_begin) / SLOT_BYTES] = (struct slot){counter, *record};
    uint8_t *const code = (uint8_t *)record->address;
    const uint32_t distance = (uintptr_t)sim_probe_entry - (record->address + PROBE_BYTES);
    code[0] = CALL_OPCODE;
    memcpy(code + 1, &distance, sizeof distance);
}

/* Finds the code that has probes, and returns how many are listed. */
static uint32_t survey(char *list, const char *end)
{
    uint32_t count = 0;
    for (struct sim_probe probe; sim_probe_next(&list, end, &probe); count++) {
        if (probe.record.address == 0)
            continue;
        code_begin = size_min(code_begin, probe.record.address);
        code_end = size_max(code_end, probe.record.address + PROBE_BYTES);
    }
    code_begin = size_round_down(code_begin, (size_t)getpagesize());
    return count;
}

void sim_probes_install(void)
{
    if (!sim_counters)
        return;
    size_t bytes = 0;
    char *const list = sim_elf_load(OWN_PROGRAM, SIM_PROBES_SECTION, &bytes);
    struct sim_counters_probe *counter =
        sim_count_probes(OWN_PROGRAM, list ? survey(list, list + bytes) : 0);
    if (counter && code_end != 0) {
        slots = calloc((code_end - code_begin) / SLOT_BYTES, sizeof *slots);
        if (!slots || mprotect((void *)code_begin, code_end - code_begin,
                               PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
            sim_fail(SIM_EXIT_FAILURE, "cannot count the program's statements: %s",
                     strerror(errno));
        char *at = list;
        for (struct sim_probe probe; sim_probe_next(&at, list + bytes, &probe); counter++)
            if (probe.record.address != 0)
                arm(&probe.record, counter);
    }
    free(list);
}
