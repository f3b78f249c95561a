#include "sim/chip/multicast.h"

#include <string.h>
#include <sys/mman.h>

#include "sim/chip/exact.h"
#include "sim/chip/interrupts.h"
#include "sim/chip/mirror.h"
#include "sim/pe/descriptors.h"
#include "sim/segment/eventcount.h"
#include "sim/util/atomic.h"
#include "sim/util/cpu.h"
#include "sim/util/size.h"

enum {
    CONTROL_MODE_MASK = 0xf << 12, /* in CONFIG */
    CONTROL_MODE_MULTICAST = 3 << 12,
    ID_MASK = 0xfff,
    NO_LISTENER = -1,
};

static struct {
    uintptr_t address; /* 0 between stores */
    int listener;      /* counted row by row over the chip */
    gregset_t registers;
    struct _libc_fpstate float_registers; /* an x87 store pops its operand */
} store;

static uint32_t id_of(int core)
{
    return sim_load(&sim_exact_view(sim_exact_slot_of_core(core)).registers->multicast) & ID_MASK;
}

static bool is_vacant(uintptr_t window)
{
    const size_t bytes = sim_program.globals_end;
    void *const probe = mmap((void *)window, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    munmap(probe, bytes);
    return probe == (void *)window || sim_mirror_is_spare(window);
}

void sim_multicast_prepare(uint32_t config)
{
    static uint32_t checked;
    if ((config & CONTROL_MODE_MASK) != CONTROL_MODE_MULTICAST)
        return;
    for (int core = 0; core < (int)sim_exact_core_count(); core++) {
        const uint32_t id = id_of(core);
        if (id == 0 || id == checked)
            continue;
        if (!is_vacant(id << SIM_CHIP_WINDOW_BITS))
            sim_refuse(SIM_FINDING_ADDRESS,
                       "a core listens to multicast id 0x%03x, whose addresses are in use here\n"
                       "  give another id, such as 0x800",
                       id);
        checked = id;
    }
}

static int next_listener(int core)
{
    while (++core < (int)sim_exact_core_count())
        if (sim_exact_slot_of_core(core) != sim_self.slot &&
            id_of(core) == store.address >> SIM_CHIP_WINDOW_BITS)
            return core;
    return NO_LISTENER;
}

static void *page(void)
{
    return (void *)size_round_down(store.address, SIM_FIRST_PAGE_BYTES);
}

/* If nobody listens, the store goes to a page that is thrown away. */
static void begin_step(ucontext_t *context)
{
    const bool heard = store.listener != NO_LISTENER;
    const uint64_t at =
        heard ? sim_window_at(sim_self.segment.header, sim_exact_slot_of_core(store.listener)) +
                    sim_exact_offset((uintptr_t)page())
              : 0;
    if (mmap(page(), SIM_FIRST_PAGE_BYTES, PROT_READ | PROT_WRITE,
             MAP_FIXED | (heard ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS),
             heard ? sim_segment_descriptor() : -1, (off_t)at) == MAP_FAILED)
        sim_fail(SIM_EXIT_FAILURE, "no memory is left for a multicast to 0x%zx", store.address);
    sim_cpu_set_stepping(context, true);
}

bool sim_multicast_begin(const siginfo_t *info, ucontext_t *context)
{
    const uintptr_t address = (uintptr_t)info->si_addr;
    uint32_t slot;
    if (store.address || info->si_signo != SIGSEGV ||
        (info->si_code != SEGV_MAPERR && !sim_mirror_is_spare(address)) ||
        !(context->uc_mcontext.gregs[REG_ERR] & SIM_CPU_FAULT_WAS_WRITE) ||
        (sim_exact.own.registers->config & CONTROL_MODE_MASK) != CONTROL_MODE_MULTICAST ||
        sim_exact_slot_of(address, &slot) || !sim_chip_is_memory(sim_exact_offset(address), 1))
        return false;
    sim_interrupts_hold();
    store.address = address;
    store.listener = next_listener(NO_LISTENER);
    memcpy(store.registers, context->uc_mcontext.gregs, sizeof store.registers);
    store.float_registers = *context->uc_mcontext.fpregs;
    begin_step(context);
    return true;
}

bool sim_multicast_end_step(ucontext_t *context)
{
    if (!store.address)
        return false;
    if (store.listener != NO_LISTENER) {
        sim_eventcount_notify(
            &sim_self.segment.cores[sim_exact_slot_of_core(store.listener)].eventcount);
        store.listener = next_listener(store.listener);
    }
    if (store.listener != NO_LISTENER) {
        memcpy(context->uc_mcontext.gregs, store.registers, sizeof store.registers);
        *context->uc_mcontext.fpregs = store.float_registers;
        begin_step(context);
        return true;
    }
    sim_cpu_set_stepping(context, false);
    munmap(page(), SIM_FIRST_PAGE_BYTES);
    store.address = 0;
    sim_interrupts_release();
    return true;
}
