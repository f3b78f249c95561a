/*
 * Loads and stores that find no memory. One to SRAM goes to sram.c, and a multicast to multicast.c.
 * One to a register is let through to a scratch page for a single step, and then carried out. For
 * the others, this says what the chip has there.
 */
#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "sim/chip/exact.h"
#include "sim/chip/interrupts.h"
#include "sim/chip/multicast.h"
#include "sim/chip/sram.h"
#include "sim/chip/transfer.h"
#include "sim/chip/twin/twin.h"
#include "sim/memory/map.h"
#include "sim/pe/descriptors.h"
#include "sim/segment/launch.h"
#include "sim/util/cpu.h"
#include "sim/util/size.h"

enum {
    PAGE_BYTES = 4096,
    SIGNAL_FRAME_BYTES = 16384, /* at most */
};

static struct sigaction earlier_fault, earlier_bus_error, earlier_trap;
static bool stack_is_full;

static struct {
    uint32_t *address; /* null between steps */
    uint32_t next_word;
    bool writes;
} step;

static void *page_of(const void *address)
{
    return (void *)size_round_down((uintptr_t)address, PAGE_BYTES);
}

static uint32_t value_if_readable(const uint32_t *address, uint32_t slot)
{
    const struct sim_register_view view = sim_exact_view(slot);
    char ignored[SIM_ERROR_BYTES];
    uint32_t value;
    return sim_register_read(&view, sim_exact_offset((uintptr_t)address), &value, ignored) ? value
                                                                                           : 0;
}

static void begin_step(uint32_t *address, uint32_t slot, ucontext_t *context)
{
    greg_t *const registers = context->uc_mcontext.gregs;
    const bool writes = registers[REG_ERR] & SIM_CPU_FAULT_WAS_WRITE;
    const void *const site = (const char *)registers[REG_EIP] + 1; /* like a return address */
    sim_call_enter(writes ? "a store to a register" : "a load from a register", site);
    sim_interrupts_hold();
    if ((uintptr_t)address % sizeof *address || page_of(address) != page_of(address + 1))
        sim_refuse(SIM_FINDING_ADDRESS, "%p is no register's address", (void *)address);
    const uint32_t value =
        writes ? value_if_readable(address, slot) : sim_exact_read_register((uintptr_t)address);
    if (mmap(page_of(address), PAGE_BYTES, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED)
        sim_refuse(SIM_FINDING_ADDRESS, "no memory is left for reaching %p", (void *)address);
    address[0] = value;
    address[1] = step.next_word = value_if_readable(address + 1, slot);
    step.address = address;
    step.writes = writes;
    sim_cpu_set_stepping(context, true);
}

static void pass_on(const struct sigaction *earlier, int number, siginfo_t *info, void *context)
{
    if (earlier->sa_flags & SA_SIGINFO) {
        earlier->sa_sigaction(number, info, context);
        return;
    }
    sigaction(number, earlier, NULL);
    raise(number);
}

static void on_trap(int number, siginfo_t *info, void *context)
{
    uint32_t *const address = step.address;
    if (!address) {
        if (!sim_multicast_end_step(context) && !sim_sram_end_step(context))
            pass_on(&earlier_trap, number, info, context);
        return;
    }
    sim_cpu_set_stepping(context, false);
    const uint32_t words[] = {address[0], address[1]};
    munmap(page_of(address), PAGE_BYTES);
    step.address = NULL;
    if (step.writes)
        sim_exact_write_register((uintptr_t)address, words[0]);
    if (step.writes && words[1] != step.next_word)
        sim_exact_write_register((uintptr_t)(address + 1), words[1]);
    sim_interrupts_release();
}

static struct sim_string explain(const void *pointer)
{
    const uintptr_t address = (uintptr_t)pointer;
    char reason[SIM_ERROR_BYTES] = "";
    if (stack_is_full)
        return sim_format("its stack has overflowed the %d KB that it has here",
                          (SIM_STACK_END - SIM_STACK_AT) / 1024);
    if (address < SIM_SRAM_NULL_BYTES)
        return sim_format("it followed a null pointer, to address 0x%zx%s", address,
                          address ? "\n  if an interrupt vector was meant, use e_irq_attach" : "");
    if (address < SIM_SRAM_BYTES)
        return sim_format("it jumped to 0x%zx, but native code does not lie in SRAM", address);
    sim_exact_explain(address, 1, reason);
    return sim_format("%s", reason);
}

/* gdb lets every SIGSEGV pass until it has seen this called. */
SIM_EXPORTED void sim_debug_fault_is_fatal(void);

__attribute__((noinline)) void sim_debug_fault_is_fatal(void)
{
    __asm__ volatile("");
}

/* The first time, the instruction only runs again, so that gdb can stop at it. */
static void crash(int number, siginfo_t *info, ucontext_t *context)
{
    static bool announced;
    const uintptr_t stack = (uintptr_t)context->uc_mcontext.gregs[REG_ESP];
    stack_is_full = stack < SIM_STACK_AT + SIGNAL_FRAME_BYTES;
    if (stack_is_full && info->si_code == SI_KERNEL) /* there was no room for a tick */
        info->si_code = SEGV_MAPERR;
    sigaddset(&context->uc_sigmask, SIM_INTERRUPT_SIGNAL);
    if (announced || info->si_code <= 0)
        pass_on(number == SIGBUS ? &earlier_bus_error : &earlier_fault, number, info, context);
    else
        sim_debug_fault_is_fatal();
    announced = true;
}

static bool is_register_access(const siginfo_t *info, uint32_t *slot)
{
    const uintptr_t address = (uintptr_t)info->si_addr;
    return info->si_signo == SIGSEGV &&
           (info->si_code == SEGV_MAPERR || info->si_code == SEGV_ACCERR) &&
           sim_exact_slot_of(address, slot) && sim_exact_offset(address) >= SIM_REGISTERS_AT;
}

/* For code without hooks. The C library's reads around a string, a whole vector at a time. */
static void check_literal(const void *address, const ucontext_t *context)
{
    const void *const site = (const char *)context->uc_mcontext.gregs[REG_EIP] + 1;
    if (sim_sram_is_program_code(site))
        sim_twin_check_use((uintptr_t)address, 1, site);
}

/*
 * The board's link takes any address to the east of the chip for DRAM, by its low 25 bits. So the
 * offset that a host gives to e_alloc works there as a pointer, and some programs use it as one.
 */
static bool open_dram_by_offset(const siginfo_t *info, const ucontext_t *context)
{
    enum {
        HALF = SIM_DRAM_BYTES / 2 /* the lower half of the offsets is not all to the east */
    };
    const char *const code = (const char *)context->uc_mcontext.gregs[REG_EIP];
    if (info->si_signo != SIGSEGV || info->si_code != SEGV_MAPERR || info->si_addr == code ||
        (uintptr_t)info->si_addr - HALF >= HALF ||
        mmap((void *)HALF, HALF, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED_NOREPLACE,
             sim_segment_descriptor(),
             (off_t)sim_self.segment.header->areas[SIM_AREA_DRAM].at + HALF) != (void *)HALF)
        return false;
    const struct sim_call call = sim_call;
    sim_call_enter("a load or store", code + 1);
    sim_exact_warn(SIM_CHIP_WARNING_OFFSET,
                   sim_format("%p is an offset in DRAM, and reaches it only as a board's link "
                              "remaps it\n  add e_emem_config.base, or --race and seeds miss it",
                              info->si_addr)
                       .text);
    sim_call = call;
    return true;
}

static void on_fault(int number, siginfo_t *info, void *context)
{
    const int saved = errno;
    uint32_t slot;
    if (!step.address && is_register_access(info, &slot)) {
        begin_step(info->si_addr, slot, context);
    } else if (!sim_sram_redirect(info, context)) {
        if (!sim_multicast_begin(info, context) && !open_dram_by_offset(info, context))
            crash(number, info, context);
    } else if (info->si_code != SI_KERNEL) {
        check_literal(info->si_addr, context);
    }
    errno = saved;
}

/* After the PE has attached, and before the program's constructors, which may use SRAM. */
__attribute__((constructor(102))) static void install(void)
{
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaddset(&action.sa_mask, SIM_INTERRUPT_SIGNAL);
    sigaddset(&action.sa_mask, SIM_QUIT_SIGNAL);
    sim_map_explain_fault = explain;
    sim_map_explain_range = sim_exact_explain;
    sim_sram_install();
    sigaction(SIGSEGV, &action, &earlier_fault);
    sigaction(SIGBUS, &action, &earlier_bus_error); /* an address past the limit of SS */
    action = (struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO | SA_NODEFER};
    sigaction(SIGTRAP, &action, &earlier_trap);
}
