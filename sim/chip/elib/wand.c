/* WAND, the chip's wired AND: once every core has run it, each gets an interrupt. */
#include "sim/chip/elib/elib.h"
#include "sim/chip/exact.h"
#include "sim/chip/race.h"
#include "sim/chip/seed/seed.h"
#include "sim/chip/transfer.h"
#include "sim/sync/wait.h"
#include "sim/util/atomic.h"

void sim_wand_set_flag(void)
{
    __atomic_fetch_or(&sim_exact.own.registers->status, SIM_STATUS_WAND, __ATOMIC_SEQ_CST);
}

/* The workgroup, and any other core that has a program. Returns how many. */
static size_t find_members(struct sim_register_view members[SIM_CHIP_MOST_CORES])
{
    const struct sim_header *const header = sim_self.segment.header;
    size_t count = 0;
    for (uint32_t core = 0; core < header->rows * header->cols; core++) {
        const uint32_t slot = sim_slot_at(header, core / header->cols, core % header->cols);
        const uint32_t state = sim_load(&sim_self.segment.cores[slot].state);
        if (sim_exact_pe_of(slot) >= 0 || state == SIM_CORE_LOADED || state == SIM_CORE_RUNNING)
            members[count++] = sim_exact_view(slot);
    }
    if (count < header->rows * header->cols)
        sim_exact_warn(SIM_CHIP_WARNING_WAND,
                       sim_format("only %zu of the chip's %u cores can run wand; it waits for "
                                  "those here, but on a board it would wait for all",
                                  count, header->rows * header->cols)
                           .text);
    return count;
}

void sim_wand_arrive(void)
{
    struct sim_register_view members[SIM_CHIP_MOST_CORES];
    const size_t count = find_members(members);
    uint32_t *const lock = &sim_exact_view(0).registers->wand_lock;
    size_t arrived = 0;
    if (sim_seed_is_on) { /* as for e_barrier */
        sim_seed_drain();
        sim_seed_note_change();
    }
    for (size_t i = 0; i < count; i++)
        sim_race_signal(members[i].slot);
    sim_wait_for_lock(lock);
    sim_exact.own.registers->wand = true;
    while (arrived < count && members[arrived].registers->wand)
        arrived++;
    for (size_t i = 0; arrived == count && i < count; i++)
        members[i].registers->wand = false;
    sim_store(lock, 0);
    for (size_t i = 0; arrived == count && i < count; i++)
        sim_registers_raise(&members[i], 1U << SIM_INTERRUPT_WAND);
}
