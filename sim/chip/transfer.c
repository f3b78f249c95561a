#include "sim/chip/transfer.h"

#include "sim/chip/dma.h"
#include "sim/chip/exact.h"
#include "sim/chip/interrupts.h"
#include "sim/chip/multicast.h"
#include "sim/chip/seed/seed.h"
#include "sim/chip/twin/twin.h"
#include "sim/memory/access.h"

static bool is_register(uintptr_t address)
{
    uint32_t slot;
    return sim_exact_offset(address) >= SIM_REGISTERS_AT && sim_exact_slot_of(address, &slot);
}

static struct sim_register_view view_at(uintptr_t address)
{
    uint32_t slot;
    sim_exact_slot_of(address, &slot);
    return sim_exact_view(slot);
}

static bool is_timing(uint32_t offset)
{
    return offset == SIM_REG_CONFIG || offset == SIM_REG_CTIMER0 || offset == SIM_REG_CTIMER1;
}

void sim_exact_warn(enum sim_chip_warning kind, const char *text)
{
    if (!(__atomic_fetch_or(&sim_exact_view(0).registers->warnings, kind, __ATOMIC_RELAXED) & kind))
        sim_call_finding(SIM_FINDING_UNMODELLED, "%s", text);
}

uint32_t sim_exact_read_register(uintptr_t address)
{
    const struct sim_register_view view = view_at(address);
    const uint32_t offset = sim_exact_offset(address);
    char error[SIM_ERROR_BYTES];
    uint32_t value;
    if (offset == SIM_REG_ILAT || offset - SIM_REG_DMA < sizeof view.registers->dma)
        sim_interrupts_catch_up();
    if (!sim_register_read(&view, offset, &value, error))
        sim_refuse(SIM_FINDING_ADDRESS, "%s", error);
    if (value == 0 && is_timing(offset))
        sim_interrupts_catch_up();
    return value;
}

void sim_exact_write_register(uintptr_t address, uint32_t value)
{
    const struct sim_register_view view = view_at(address);
    const uint32_t offset = sim_exact_offset(address);
    const bool own = view.slot == sim_self.slot;
    char error[SIM_ERROR_BYTES];
    if (offset == SIM_REG_CONFIG && sim_timer_explain_event(value, error))
        sim_exact_warn(SIM_CHIP_WARNING_EVENT, error);
    if (own && offset == SIM_REG_CONFIG)
        sim_multicast_prepare(value);
    if (own && (is_timing(offset) || offset == SIM_REG_ILATCL))
        sim_interrupts_catch_up();
    if (sim_seed_is_on) {
        sim_seed_reach(address);
        sim_seed_note_change();
    }
    sim_interrupts_hold();
    if (!sim_dma_feed(&view, offset, value) &&
        !(own ? sim_register_store : sim_register_write)(&view, offset, value, error))
        sim_refuse(SIM_FINDING_ADDRESS, "%s", error);
    if (own && is_timing(offset))
        sim_interrupts_put_off();
    sim_interrupts_release();
}

void *sim_exact_memory(uintptr_t address, size_t bytes, const char *what)
{
    char reason[SIM_ERROR_BYTES];
    if (sim_exact_explain(address, bytes, reason))
        sim_refuse(SIM_FINDING_ADDRESS, "%s: %s", what, reason);
    sim_twin_check_use(address, bytes, sim_call.site);
    return (void *)(sim_exact_is_local(address) ? sim_chip_address(sim_self.slot, address)
                                                : address);
}

static void move_registers(uintptr_t to, uintptr_t from, size_t bytes)
{
    uint32_t word;
    if (bytes % sizeof word)
        sim_refuse(SIM_FINDING_ALIGNMENT, "registers are 4 bytes each, and this moves %zu", bytes);
    for (size_t at = 0; at < bytes; at += sizeof word) {
        if (is_register(from))
            word = sim_exact_read_register(from + at);
        else
            memcpy(&word, sim_exact_memory(from + at, sizeof word, "source"), sizeof word);
        if (is_register(to))
            sim_exact_write_register(to + at, word);
        else
            memcpy(sim_exact_memory(to + at, sizeof word, "destination"), &word, sizeof word);
    }
}

/* -1 unless it is a global address of a core of this workgroup. */
static int pe_at(uintptr_t address)
{
    uint32_t slot;
    return !sim_exact_is_local(address) && sim_exact_slot_of(address, &slot) ? sim_exact_pe_of(slot)
                                                                             : -1;
}

void sim_exact_move(uintptr_t to, uintptr_t from, size_t bytes)
{
    if (bytes == 0)
        return;
    if (is_register(to) || is_register(from)) {
        move_registers(to, from, bytes);
        return;
    }
    void *const source = sim_exact_memory(from, bytes, "source");
    void *const destination = sim_exact_memory(to, bytes, "destination");
    if (sim_seed_is_on) {
        sim_seed_move(destination, source, bytes);
        return;
    }
    const int to_pe = pe_at(to), from_pe = pe_at(from);
    if (to_pe < 0 && from_pe < 0) {
        sim_move(destination, source, bytes);
        return;
    }
    struct sim_access access = {.kind = from_pe < 0 ? SIM_ACCESS_PUT : SIM_ACCESS_COPY,
                                .pe = to_pe,
                                .offset = sim_exact_offset(to),
                                .from_pe = from_pe,
                                .from_offset = sim_exact_offset(from),
                                .local = source,
                                .bytes = bytes};
    if (to_pe < 0)
        access = (struct sim_access){.kind = SIM_ACCESS_GET,
                                     .pe = from_pe,
                                     .offset = sim_exact_offset(from),
                                     .local = destination,
                                     .bytes = bytes};
    (sim_self.hooked ? sim_perform_hooked : sim_perform)(&access);
}
