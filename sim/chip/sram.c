#include "sim/chip/sram.h"

#include <asm/ldt.h>
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sim/chip/exact.h"
#include "sim/chip/mirror.h"
#include "sim/util/cpu.h"
#include "sim/util/loaded.h"
#include "sim/util/proc.h"
#include "sim/util/size.h"
#include "sim/util/valgrind.h"

enum {
    PAGE_BYTES = 4096,
    PREFIX_DS = 0x3e,
    PREFIX_ES = 0x26,
    PREFIX_FS = 0x64,
    BREAKPOINT = 0xcc,
    USER_PRIVILEGE = 3,
    STEPPED_ACCESSES = 16, /* more would keep cores from starting together */
    NAME_MASK = 0xffff,
    UNNAMED_BYTES = 8, /* the start-up code's, so that running off SRAM's end is still a fault */
};

/* `mirrored` leads to mirror.h's memory, and `whole` to the core's window with its first page. */
static struct {
    greg_t flat, mirrored, whole;
} selectors;

static struct sim_mirror mirror;
static unsigned steps_begun;

/* The code that prefixes.awk has seen: the program's and this library's. */
static struct text {
    uintptr_t begin, end;
    bool writable;
} texts[2], constants;

static _Noreturn void give_up(const char *step)
{
    sim_fail(SIM_EXIT_FAILURE, "cannot give SRAM its local addresses: %s: %s", step,
             strerror(errno));
}

static greg_t make_segment(uintptr_t base, size_t bytes)
{
    struct user_desc segment = {.entry_number = -1U,
                                .base_addr = base,
                                .limit = bytes / PAGE_BYTES - 1,
                                .limit_in_pages = 1,
                                .seg_32bit = 1,
                                .useable = 1};
    if (syscall(SYS_set_thread_area, &segment) != 0)
        give_up("set_thread_area");
    return (greg_t)(segment.entry_number << 3 | USER_PRIVILEGE);
}

/* All but the first page, if the system allows it. */
static bool map_low_pages(void)
{
    const uint64_t window = sim_window_at(sim_self.segment.header, sim_self.slot);
    void *const begin = (void *)SIM_FIRST_PAGE_BYTES;
    return mmap(begin, SIM_SRAM_BYTES - SIM_FIRST_PAGE_BYTES, PROT_READ | PROT_WRITE,
                MAP_SHARED | MAP_FIXED_NOREPLACE, sim_self.segment.fd,
                (off_t)(window + SIM_FIRST_PAGE_BYTES)) == begin;
}

static void move_heap_to_global_addresses(void)
{
    const uintptr_t window = sim_chip_address(sim_self.slot, 0);
    sim_exact.heap_begin += window;
    sim_exact.heap_end += window;
    sim_self.heap.begin += window;
}

static bool text_has(const struct text *text, uintptr_t address)
{
    return address >= text->begin && address < text->end;
}

bool sim_sram_is_program_code(const void *address)
{
    return text_has(&texts[0], (uintptr_t)address);
}

/* The segment that holds the address, unless it has one of these flags. */
static struct text text_at(uintptr_t address, uint32_t unwanted)
{
    struct dl_phdr_info object;
    const Elf32_Phdr *const part =
        sim_loaded_find(address, &object) ? sim_loaded_segment(&object, PT_LOAD, address) : NULL;
    if (!part || (part->p_flags & unwanted))
        return (struct text){0};
    const uintptr_t begin = object.dlpi_addr + part->p_vaddr;
    return (struct text){size_round_down(begin, PAGE_BYTES), begin + part->p_memsz, false};
}

void sim_sram_install(void)
{
    if (valgrind_is_running()) { /* it cannot run an instruction again after a fault */
        if (!map_low_pages())
            move_heap_to_global_addresses();
        return;
    }
    mirror = sim_mirror_create();
    if (!mirror.base)
        give_up("mmap");
    /* gdb can change and watch only what is mapped. If the system refuses, it can still print it.
     */
    if (sim_proc_status(SIM_PROC_SELF).tracer)
        map_low_pages();
    texts[0] = text_at((uintptr_t)sim_program.main, 0);
    texts[1] = text_at((uintptr_t)text_at, 0);
    constants = text_at((uintptr_t)&sim_program, PF_W);
    selectors.mirrored = make_segment(mirror.base, mirror.bytes);
    selectors.whole = make_segment(sim_chip_address(sim_self.slot, 0), SIM_STACK_END);
    __asm__("mov %%ds, %0" : "=r"(selectors.flat));
    selectors.flat = (uint16_t)selectors.flat;
    __asm__ volatile("mov %0, %%fs" : : "r"(selectors.mirrored)); /* i386 glibc leaves it alone */
}

static bool make_writable(struct text *text)
{
    text->writable = text->writable || mprotect((void *)text->begin, text->end - text->begin,
                                                PROT_READ | PROT_WRITE | PROT_EXEC) == 0;
    return text->writable;
}

char *sim_sram_open_program_code(size_t *bytes)
{
    *bytes = make_writable(&texts[0]) ? texts[0].end - texts[0].begin : 0;
    return (char *)texts[0].begin;
}

/*
 * The prefix that chooses this instruction's segment, or null if it has none that we may change.
 * The assembler gave it two, of which the last counts: gdb puts its breakpoints over the first.
 */
static uint8_t *prefix_of(uint8_t *code)
{
    for (struct text *text = texts; text < texts + sizeof texts / sizeof *texts; text++) {
        if (!text_has(text, (uintptr_t)code) || (code[0] != PREFIX_DS && code[0] != BREAKPOINT) ||
            (code[1] != PREFIX_DS && code[1] != PREFIX_ES && code[1] != PREFIX_FS))
            continue;
        return make_writable(text) ? &code[1] : NULL;
    }
    return NULL;
}

static bool is_flat(greg_t selector)
{
    return (uint16_t)selector == selectors.flat;
}

/* movs, cmps, stos or scas, which reach %edi through ES. */
static bool is_string_instruction(const uint8_t *code)
{
    while (*code == 0x66 || *code == 0xf2 || *code == 0xf3)
        code++;
    const uint8_t opcode = *code & ~1;
    return opcode == 0xa4 || opcode == 0xa6 || opcode == 0xaa || opcode == 0xae;
}

/*
 * An instruction with no prefix, such as the C library's, uses DS or, if it is based on %ebp, SS.
 * The register then stays changed until some instruction needs a high address.
 */
static bool change_default_segment(greg_t *registers, uintptr_t address, greg_t selector)
{
    const bool by_es = is_string_instruction((const uint8_t *)registers[REG_EIP]) &&
                       address == (uintptr_t)registers[REG_EDI] && is_flat(registers[REG_ES]);
    const int name = by_es ? REG_ES : is_flat(registers[REG_DS]) ? REG_DS : REG_SS;
    if (!is_flat(registers[name]))
        return false;
    registers[name] = selector;
    return true;
}

/*
 * The segment with the first page lets null pointers through too. So a core's first accesses to
 * that page are single steps, after which it is closed again. gdb would stop at each.
 */
static void begin_step(greg_t *registers)
{
    if (steps_begun == STEPPED_ACCESSES || sim_proc_status(SIM_PROC_SELF).tracer)
        return;
    steps_begun++;
    registers[REG_EFL] |= SIM_CPU_TRAP_FLAG;
}

bool sim_sram_end_step(ucontext_t *context)
{
    greg_t *const registers = context->uc_mcontext.gregs;
    if (steps_begun == 0 || !(registers[REG_EFL] & SIM_CPU_TRAP_FLAG))
        return false;
    sim_cpu_set_stepping(context, false);
    registers[REG_DS] = registers[REG_ES] = registers[REG_SS] = selectors.flat;
    return true;
}

static bool enter_sram(greg_t *registers, uintptr_t address)
{
    const bool first_page = address < SIM_FIRST_PAGE_BYTES;
    uint8_t *const prefix = prefix_of((uint8_t *)registers[REG_EIP]);
    if (first_page)
        begin_step(registers);
    if (!prefix)
        return change_default_segment(registers, address,
                                      first_page ? selectors.whole : selectors.mirrored);
    *prefix = first_page ? PREFIX_ES : PREFIX_FS;
    /* The program's own setcontext or thread may have lost FS; a signal handler gets a flat ES. */
    registers[first_page ? REG_ES : REG_FS] = first_page ? selectors.whole : selectors.mirrored;
    return true;
}

/* False if the instruction used the flat segment already. */
static bool leave_sram(greg_t *registers)
{
    uint8_t *const prefix = prefix_of((uint8_t *)registers[REG_EIP]);
    if (prefix && *prefix != PREFIX_DS) {
        *prefix = PREFIX_DS;
        return true;
    }
    const bool were_flat =
        is_flat(registers[REG_DS]) && is_flat(registers[REG_ES]) && is_flat(registers[REG_SS]);
    registers[REG_DS] = registers[REG_ES] = registers[REG_SS] = selectors.flat;
    return !were_flat;
}

void sim_sram_flatten(void)
{
    if (mirror.base)
        __asm__ volatile("mov %0, %%ds; mov %0, %%es; mov %0, %%ss" : : "r"(selectors.flat));
}

static bool sets_vector(const greg_t *registers, uintptr_t address)
{
    const uint8_t *const prefix = prefix_of((uint8_t *)registers[REG_EIP]);
    return address < SIM_SRAM_NULL_BYTES && prefix && sim_vector_is_set_by(prefix + 1, registers);
}

static bool may_use_mirror(const greg_t *registers)
{
    const uint8_t *const prefix = prefix_of((uint8_t *)registers[REG_EIP]);
    if (prefix && *prefix != PREFIX_DS)
        return *prefix == PREFIX_FS;
    return (uint16_t)registers[REG_DS] == selectors.mirrored ||
           (uint16_t)registers[REG_ES] == selectors.mirrored ||
           (uint16_t)registers[REG_SS] == selectors.mirrored;
}

uintptr_t sim_sram_widen(uintptr_t address, uintptr_t stack_pointer)
{
    const uintptr_t name = sim_exact_offset(address);
    uint32_t slot;
    if (name < SIM_SRAM_BYTES + UNNAMED_BYTES || name > NAME_MASK ||
        !sim_exact_slot_of(address, &slot))
        return address;
    const uintptr_t global = (SIM_GLOBALS_AT & ~NAME_MASK) | name;
    const uintptr_t frame = ((SIM_STACK_END - 1) & ~NAME_MASK) | name;
    if (global < sim_program.globals_end)
        return address - name + global;
    const bool is_globals_page = global < size_round_up(sim_program.globals_end, PAGE_BYTES);
    return frame >= stack_pointer && !is_globals_page ? address - name + frame : address;
}

/* Maps the page that a 16-bit name stands for: in the mirror if the name is local. */
static bool open_name(uintptr_t address, uintptr_t stack_pointer)
{
    const uintptr_t whole = sim_sram_widen(address, stack_pointer);
    uint32_t slot;
    if (whole == address || !sim_exact_slot_of(address, &slot))
        return false;
    const uintptr_t page = size_round_down(address, PAGE_BYTES);
    const uint64_t at = sim_window_at(sim_self.segment.header, slot) +
                        size_round_down(sim_exact_offset(whole), PAGE_BYTES);
    return mmap((void *)(sim_exact_is_local(page) ? mirror.base + page : page), PAGE_BYTES,
                PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, sim_segment_descriptor(),
                (off_t)at) != MAP_FAILED;
}

bool sim_sram_redirect(siginfo_t *info, ucontext_t *context)
{
    greg_t *const registers = context->uc_mcontext.gregs;
    const uintptr_t address = (uintptr_t)info->si_addr;
    if (!mirror.base) /* under Valgrind */
        return false;
    if (info->si_code == SI_KERNEL) /* past a segment's limit, among other things */
        return leave_sram(registers);
    if (info->si_code <= 0 || address == (uintptr_t)registers[REG_EIP]) /* sent, or a wild jump */
        return false;
    if (sim_sram_has(address) || sets_vector(registers, address))
        return enter_sram(registers, address);
    const uintptr_t offset = address - mirror.base;
    if (offset < SIM_FIRST_PAGE_BYTES)
        return leave_sram(registers);
    if (offset >= SIM_STACK_END && offset < mirror.bytes && may_use_mirror(registers))
        return sim_mirror_add(offset, text_has(&constants, offset)) || leave_sram(registers);
    const uintptr_t used = offset < SIM_STACK_END ? offset : address;
    if (open_name(used, (uintptr_t)registers[REG_ESP]))
        return !sim_exact_is_local(address) || enter_sram(registers, address);
    info->si_addr = (void *)used;
    return false;
}
