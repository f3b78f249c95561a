/* This process as a core of the exact map. */
#ifndef SIM_CHIP_EXACT_H
#define SIM_CHIP_EXACT_H

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

#include "sim/chip/program.h"
#include "sim/pe/finding.h"
#include "sim/pe/self.h"
#include "sim/segment/chip.h"
#include "sim/segment/registers.h"

struct sim_exact {
    uintptr_t heap_begin, heap_end;
    struct sim_group_config group;
    struct sim_register_view own;
};

extern struct sim_exact sim_exact __attribute__((visibility("hidden")));

static inline uint32_t sim_exact_offset(uintptr_t address)
{
    return address & (SIM_WINDOW_BYTES - 1);
}

static inline bool sim_exact_is_local(uintptr_t address)
{
    return address < SIM_WINDOW_BYTES;
}

static inline bool sim_exact_is_dram(uintptr_t address)
{
    return address - SIM_DRAM_ADDRESS < SIM_DRAM_BYTES;
}

/* Whether a local or global address belongs to a core of this chip, and to which. */
bool sim_exact_slot_of(uintptr_t address, uint32_t *slot);

/* Whether it is one of a core's registers, and whose. */
static inline bool sim_exact_is_register(uintptr_t address, uint32_t *slot)
{
    return sim_exact_offset(address) >= SIM_REGISTERS_AT && sim_exact_slot_of(address, slot);
}

/* The chip's cores, counted row by row. */
uint32_t sim_exact_core_count(void);
uint32_t sim_exact_slot_of_core(uint32_t core);

/* -1 for a core outside this workgroup. */
int sim_exact_pe_of(uint32_t slot);

struct sim_register_view sim_exact_view(uint32_t slot);

/* Why the chip has nothing at these bytes. False if it has, or if they are only this process's. */
bool sim_exact_explain(uintptr_t address, size_t bytes, char reason[SIM_ERROR_BYTES]);

/* Loads the globals' pages and the placed sections; gives the end of the highest in SRAM. */
bool sim_exact_load(const struct sim_region *pages, uintptr_t *sram_end,
                    char error[SIM_ERROR_BYTES]);

/* probes.c. Under --profile, turns each of the program's probes into a call that counts. */
void sim_probes_install(void);

/* trampoline.c. Makes the SA_SIGINFO handlers that are installed now return through our code. */
void sim_trampoline_install(void);

/* vectors.c. Whether this x86 instruction stores the chip's `rti`, or a branch, which warns. */
bool sim_vector_is_set_by(const uint8_t *opcode, const greg_t *registers);

/* framebuffer.c. Does nothing for a core that has no host. */
void sim_framebuffer_map(void);

/* As sim_exact_explain, for an address from SIM_FRAMEBUFFER_ADDRESS on. */
bool sim_framebuffer_explain(uintptr_t address, size_t bytes, char reason[SIM_ERROR_BYTES]);

#endif
