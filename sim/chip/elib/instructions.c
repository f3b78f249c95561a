/* The chip's instructions that need more than arithmetic. linked.c calls these. */
#include <stdlib.h>

#include "sim/chip/elib/elib.h"

enum {
    TRAP_EXIT = 3
};

/*
 * On the chip nothing comes between `gie` or `wand` and an `idle` just after. Here the interrupt
 * could, and the core would then sleep for ever, so they take effect as part of that `idle`.
 */
static bool enable_at_idle, wand_at_idle;

void elib_idle(const void *site)
{
    sim_call_enter("idle", site);
    sim_interrupts_hold();
    if (enable_at_idle)
        sim_interrupts_enable(true);
    if (wand_at_idle)
        sim_wand_arrive();
    enable_at_idle = wand_at_idle = false;
    sim_interrupts_release_and_idle();
}

void elib_gie(const void *site)
{
    sim_call_enter("gie", site);
    sim_interrupts_enable(true);
}

void elib_gie_before_idle(const void *site)
{
    (void)site;
    enable_at_idle = true;
}

void elib_gid(const void *site)
{
    sim_call_enter("gid", site);
    sim_interrupts_enable(false);
}

void elib_wand(const void *site)
{
    sim_call_enter("wand", site);
    sim_wand_set_flag();
    sim_interrupts_do_soon(sim_wand_arrive);
}

void elib_wand_before_idle(const void *site)
{
    sim_call_enter("wand", site);
    sim_wand_set_flag();
    wand_at_idle = true;
}

void elib_halt(const void *site)
{
    sim_call_enter("trap", site);
    exit(EXIT_SUCCESS);
}

void elib_trap(const void *site, uint32_t number)
{
    if (number == TRAP_EXIT)
        elib_halt(site);
    sim_call_enter("trap", site);
    sim_exact_write_register(SIM_REG_DEBUGCMD, SIM_DEBUG_HALTED);
}

void elib_mbkpt(const void *site)
{
    const struct sim_header *const header = sim_self.segment.header;
    sim_call_enter("mbkpt", site);
    sim_interrupts_hold(); /* so that this core halts last */
    for (uint32_t core = 0; core < header->rows * header->cols; core++) {
        const uint32_t slot = sim_slot_at(header, core / header->cols, core % header->cols);
        if (sim_load(&sim_exact_view(slot).registers->config) & SIM_CONFIG_MBKPT)
            sim_exact_write_register(sim_chip_address(slot, SIM_REG_DEBUGCMD), SIM_DEBUG_HALTED);
    }
    sim_interrupts_release();
}

uint32_t elib_movfs(const void *site, uint32_t offset)
{
    elib_enter("movfs", site);
    return elib_read_register(offset);
}

void elib_movts(const void *site, uint32_t offset, uint32_t value)
{
    sim_call_enter("movts", site);
    sim_exact_write_register(offset, value);
}

uint32_t elib_testset(const void *site, uintptr_t address, uint32_t value)
{
    elib_enter("testset", site);
    uint32_t slot;
    if (sim_exact_is_local(address) || !sim_exact_slot_of(address, &slot) || address % sizeof value)
        sim_misuse("0x%zx is not the global address of a word of a core's memory", address);
    const uint32_t old =
        elib_test_and_set(sim_exact_memory(address, sizeof value, "the word"), value);
    if (old)
        sim_idle();
    else
        sim_race_saw(address, sizeof value);
    return old;
}
