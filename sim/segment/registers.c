#include "sim/segment/registers.h"

#include <stdio.h>
#include <time.h>

#include "sim/segment/eventcount.h"
#include "sim/segment/launch.h"
#include "sim/util/atomic.h"
#include "sim/util/string.h"

enum {
    ALL_INTERRUPTS = (1 << SIM_INTERRUPTS) - 1,
    CONFIG_FLOAT_TRAPS = 7 << 1,
    NANOSECONDS = 1000 * 1000 * 1000,
};

const sim_u64 *sim_cycles_clock;

uint64_t sim_cycles_now(void)
{
    if (sim_cycles_clock)
        return *sim_cycles_clock;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * SIM_CHIP_MEGAHERTZ * (NANOSECONDS / 1000) +
           (uint32_t)now.tv_nsec / 5 * (SIM_CHIP_MEGAHERTZ / 200);
}

static uint32_t timer_mode(uint32_t config, unsigned timer)
{
    return config >> (4 + 4 * timer) & 0xf;
}

/* A timer's word is a deadline if it has this bit, so that one access reads or changes it whole. */
#define COUNTING (UINT64_C(1) << 63)

uint64_t sim_timer_deadline(const struct sim_registers *registers, unsigned timer)
{
    const uint64_t word = sim_load_scalar(&registers->timers[timer], sizeof word);
    return word & COUNTING ? word - COUNTING : 0;
}

static uint32_t timer_value(const struct sim_registers *registers, unsigned timer)
{
    const uint64_t word = sim_load_scalar(&registers->timers[timer], sizeof word);
    if (!(word & COUNTING))
        return (uint32_t)word;
    const uint64_t now = sim_cycles_now();
    return word - COUNTING > now ? (uint32_t)(word - COUNTING - now) : 0;
}

bool sim_timer_expire(struct sim_registers *registers, unsigned timer)
{
    if (!sim_timer_deadline(registers, timer) || timer_value(registers, timer) != 0)
        return false;
    sim_store_scalar(&registers->timers[timer], 0, sizeof(sim_u64));
    return true;
}

static bool should_count(const struct sim_registers *registers, unsigned timer)
{
    const uint32_t mode = timer_mode(registers->config, timer);
    return mode == SIM_TIMER_CLOCK ||
           (mode == SIM_TIMER_IDLE && !(registers->status & SIM_STATUS_ACTIVE));
}

static void set_timer(struct sim_registers *registers, unsigned timer, uint32_t value)
{
    const bool counts = value != 0 && should_count(registers, timer);
    sim_store_scalar(&registers->timers[timer],
                     counts ? COUNTING | (sim_cycles_now() + value) : value, sizeof(sim_u64));
}

static void start_or_stop_timers(struct sim_registers *registers)
{
    for (unsigned timer = 0; timer < SIM_TIMERS; timer++)
        if (should_count(registers, timer) != (sim_timer_deadline(registers, timer) != 0))
            set_timer(registers, timer, timer_value(registers, timer));
}

static void change_status(struct sim_registers *registers, uint32_t bit, bool set)
{
    if (set)
        __atomic_fetch_or(&registers->status, bit, __ATOMIC_SEQ_CST);
    else
        __atomic_fetch_and(&registers->status, ~bit, __ATOMIC_SEQ_CST);
}

void sim_registers_set_active(struct sim_registers *registers, bool active)
{
    change_status(registers, SIM_STATUS_ACTIVE, active);
    start_or_stop_timers(registers);
}

/* Vouching for a pid reads /proc, so the last one that passed is remembered for each core. */
static void alert(const struct sim_register_view *view)
{
    static pid_t vouched[SIM_CHIP_MOST_CORES];
    if (sim_load(&view->core->state) != SIM_CORE_RUNNING)
        return;
    const struct sim_header *const header = view->segment->header;
    pid_t *const known = &vouched[sim_slot_row(header, view->slot) * header->cols +
                                  sim_slot_col(header, view->slot)];
    pid_t pid = __atomic_load_n(known, __ATOMIC_RELAXED);
    if (pid != __atomic_load_n(&view->core->pid, __ATOMIC_ACQUIRE)) {
        pid = sim_core_pid(view->segment, view->slot);
        __atomic_store_n(known, pid, __ATOMIC_RELAXED);
    }
    if (pid > 0)
        kill(pid, SIM_INTERRUPT_SIGNAL);
}

void sim_registers_raise(const struct sim_register_view *view, uint32_t interrupts)
{
    const uint32_t sync = 1 << SIM_INTERRUPT_SYNC;
    const bool starts = (interrupts & sync) && !sim_load(&view->core->gate);
    __atomic_fetch_or(&view->registers->ilat, interrupts & ALL_INTERRUPTS & ~(starts ? sync : 0),
                      __ATOMIC_SEQ_CST);
    if (starts)
        sim_core_open_gate(view->core);
    else
        alert(view);
}

/* The word behind a register that holds what was last written to it, or null. */
static uint32_t *plain_word(struct sim_registers *registers, uint32_t offset)
{
    if (offset - SIM_REG_DMA < sizeof registers->dma && offset % sizeof offset == 0)
        return (uint32_t *)registers->dma + (offset - SIM_REG_DMA) / sizeof offset;
    switch (offset) {
    case SIM_REG_CONFIG:
        return &registers->config;
    case SIM_REG_IMASK:
        return &registers->imask;
    case SIM_REG_ILAT:
        return &registers->ilat;
    case SIM_REG_IPEND:
        return &registers->ipend;
    case SIM_REG_MESHCFG:
        return &registers->mesh_config;
    case SIM_REG_MULTICAST:
        return &registers->multicast;
    default:
        return NULL;
    }
}

static bool refuse(const char *verb, uint32_t offset, char error[SIM_ERROR_BYTES])
{
    return sim_error(error,
                     "register 0x%x cannot be %s: it means nothing to a core that runs native code",
                     offset, verb);
}

bool sim_register_read(const struct sim_register_view *view, uint32_t offset, uint32_t *value,
                       char error[SIM_ERROR_BYTES])
{
    const uint32_t *const word = plain_word(view->registers, offset);
    const bool exited = sim_load(&view->core->state) == SIM_CORE_EXITED;
    if (word)
        *value = sim_load(word);
    else if (offset == SIM_REG_STATUS)
        *value = sim_load(&view->registers->status) & ~(exited ? (uint32_t)SIM_STATUS_ACTIVE : 0);
    else if (offset == SIM_REG_DEBUGSTATUS)
        *value = exited || sim_load(&view->registers->halted); /* leaving main halts a core */
    else if (offset == SIM_REG_CTIMER0 || offset == SIM_REG_CTIMER1)
        *value = timer_value(view->registers, offset == SIM_REG_CTIMER1);
    else if (offset == SIM_REG_COREID)
        *value = SIM_CHIP_FIRST_ID + view->slot;
    else
        return refuse("read", offset, error);
    return true;
}

bool sim_timer_explain_event(uint32_t config, char text[SIM_ERROR_BYTES])
{
    static const char *const names[16] = {
        [0x4] = "E_CTIMER_IALU_INST",      [0x5] = "E_CTIMER_FPU_INST",
        [0x6] = "E_CTIMER_DUAL_INST",      [0x7] = "E_CTIMER_E1_STALLS",
        [0x8] = "E_CTIMER_RA_STALLS",      [0xc] = "E_CTIMER_EXT_FETCH_STALLS",
        [0xd] = "E_CTIMER_EXT_LOAD_STALLS"};
    for (unsigned timer = 0; timer < SIM_TIMERS; timer++) {
        const uint32_t event = timer_mode(config, timer);
        if (event > SIM_TIMER_IDLE) {
            snprintf(text, SIM_ERROR_BYTES,
                     "timer %u cannot count %s (0x%x), which happens only in the chip's pipeline "
                     "or routers; for any such event a timer reads as stopped",
                     timer, names[event] ? names[event] : "its event", event);
            return true;
        }
    }
    return false;
}

/* Of STATUS's bits, these can be written; native code has no use for the arithmetic flags. */
static void write_status(struct sim_registers *registers, uint32_t value, bool forced)
{
    change_status(registers, SIM_STATUS_WAND, value & SIM_STATUS_WAND);
    if (forced)
        change_status(registers, SIM_STATUS_INTERRUPTS_OFF, value & SIM_STATUS_INTERRUPTS_OFF);
}

static void command(const struct sim_register_view *view, uint32_t value)
{
    __atomic_store_n(&view->registers->halted, value & SIM_DEBUG_HALTED, __ATOMIC_SEQ_CST);
    sim_eventcount_notify(&view->core->eventcount);
}

static bool configure(struct sim_registers *registers, uint32_t config, char error[SIM_ERROR_BYTES])
{
    if (config & CONFIG_FLOAT_TRAPS)
        return sim_error(
            error, "CONFIG cannot be 0x%x: native arithmetic raises none of the chip's exceptions",
            config);
    sim_store(&registers->config, config);
    start_or_stop_timers(registers);
    return true;
}

bool sim_register_store(const struct sim_register_view *view, uint32_t offset, uint32_t value,
                        char error[SIM_ERROR_BYTES])
{
    struct sim_registers *const registers = view->registers;
    uint32_t *const word = plain_word(registers, offset);
    if (offset == SIM_REG_CONFIG)
        return configure(registers, value, error);
    if (word)
        sim_store(word, offset < SIM_REG_DMA ? value & ALL_INTERRUPTS : value);
    else if (offset == SIM_REG_ILATST)
        __atomic_fetch_or(&registers->ilat, value & ALL_INTERRUPTS, __ATOMIC_SEQ_CST);
    else if (offset == SIM_REG_ILATCL)
        __atomic_fetch_and(&registers->ilat, ~value, __ATOMIC_SEQ_CST);
    else if (offset == SIM_REG_CTIMER0 || offset == SIM_REG_CTIMER1)
        set_timer(registers, offset == SIM_REG_CTIMER1, value);
    else if (offset == SIM_REG_STATUS || offset == SIM_REG_FSTATUS)
        write_status(registers, value, offset == SIM_REG_FSTATUS);
    else if (offset == SIM_REG_DEBUGCMD)
        command(view, value);
    else
        return refuse("written", offset, error);
    return true;
}

bool sim_register_write(const struct sim_register_view *view, uint32_t offset, uint32_t value,
                        char error[SIM_ERROR_BYTES])
{
    if (offset == SIM_REG_ILATST) {
        sim_registers_raise(view, value);
        return true;
    }
    if (!sim_register_store(view, offset, value, error))
        return false;
    alert(view);
    return true;
}
