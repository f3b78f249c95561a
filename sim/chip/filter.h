/*
 * What a program's hooked code reads and writes by itself, with no call: see hooks.awk. It lies at
 * a fixed address, as a variable of the program would take room in the core's window.
 */
#ifndef SIM_CHIP_FILTER_H
#define SIM_CHIP_FILTER_H

#include <stdbool.h>
#include <stddef.h>

#include "sim/chip/program.h"

/* Beside enum sim_use: a whole struct, or what gcc knows may be misaligned, as a packed member. */
#define SIM_FILTER_RANGE 0x100

struct sim_filter {
    /*
     * By the low 16 bits of an address, the widest access that needs no hook. That is the address's
     * alignment, or 0 if somebody wants to see it. SRAM has the lower half, and the native globals
     * and stack the upper.
     */
    uint8_t passes[UINT16_MAX + 1];
    uintptr_t returned_at; /* the stack pointer at the last return */
    uint32_t follows_calls;
    bool skips_hooks; /* in the loops of loops.awk: no tool is on, and no debugger */
};

static inline struct sim_filter *sim_filter(void)
{
    return (struct sim_filter *)SIM_FILTER_AT;
}

/* An access that the table did not let pass. `use` is of enum sim_use. */
SIM_EXPORTED void sim_filter_see(uintptr_t address, size_t bytes, unsigned use, const void *site);

/* This core's stack has grown over these offsets, so every core must show its uses of them. */
void sim_filter_close(uint32_t begin, uint32_t end);

#endif
