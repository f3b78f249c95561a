/* What e-lib's files share. */
#ifndef SIM_CHIP_ELIB_ELIB_H
#define SIM_CHIP_ELIB_ELIB_H

#include "sim/chip/count.h"
#include "sim/chip/exact.h"
#include "sim/chip/interrupts.h"
#include "sim/chip/race.h"
#include "sim/chip/seed/seed.h"
#include "sim/chip/transfer.h"

#define ELIB_ITSELF
#pragma GCC visibility push(default)
#include "sim/chip/elib/include/e_lib.h"
#include "sim/chip/elib/include/e_trace.h"
#pragma GCC visibility pop

/* Under --seed, other cores may run first. */
static inline void elib_enter(const char *routine, const void *site)
{
    if (sim_seed_is_on)
        sim_seed_call(site);
    sim_call_enter(routine, site);
}

/* Starts each entry point, so that reports can name it and its caller. */
#define ELIB_ENTER() elib_enter(__func__, __builtin_return_address(0))

/* TESTSET on a word of any core. Returns what the word was. */
uint32_t elib_test_and_set(uint32_t *word, uint32_t value);

/* e_get_global_address, but it ends the job if the core is not in the mesh. */
uintptr_t elib_address_on(unsigned row, unsigned col, const volatile void *address);

void elib_timer_start(unsigned timer, uint32_t mode);
void elib_mask(unsigned irq, bool masked);

/* The instructions that have a meaning here; `site` is where the program has one. */
SIM_EXPORTED void elib_idle(const void *site);
SIM_EXPORTED void elib_gie(const void *site);
SIM_EXPORTED void elib_gid(const void *site);
SIM_EXPORTED void elib_halt(const void *site);
SIM_EXPORTED void elib_gie_before_idle(const void *site);
SIM_EXPORTED void elib_wand(const void *site);
SIM_EXPORTED void elib_wand_before_idle(const void *site);
SIM_EXPORTED void elib_trap(const void *site, uint32_t number);
SIM_EXPORTED void elib_mbkpt(const void *site);
SIM_EXPORTED uint32_t elib_movfs(const void *site, uint32_t offset);
SIM_EXPORTED void elib_movts(const void *site, uint32_t offset, uint32_t value);
SIM_EXPORTED uint32_t elib_testset(const void *site, uintptr_t address, uint32_t value);

static inline uint32_t elib_read_register(uintptr_t address)
{
    const uint32_t value = sim_exact_read_register(address);
    sim_race_saw(address, sizeof value); /* second, as the read may end a transfer */
    return value;
}

/* wand.c. The flag in STATUS, which the program clears again. */
void sim_wand_set_flag(void);

/* Counts this core in. Interrupts must be held. */
void sim_wand_arrive(void);

#endif
