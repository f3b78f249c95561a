/* What lies at an address of the exact map, or why nothing does. */
#include <stdio.h>

#include "sim/chip/exact.h"
#include "sim/util/size.h"

enum {
    NEARBY_ROWS = 16, /* around the first: elsewhere a process has memory of its own */
};

bool sim_exact_slot_of(uintptr_t address, uint32_t *slot)
{
    const struct sim_header *const header = sim_self.segment.header;
    *slot = sim_exact_is_local(address) ? sim_self.slot
                                        : (address >> SIM_CHIP_WINDOW_BITS) - SIM_CHIP_FIRST_ID;
    return sim_slot_row(header, *slot) < header->rows && sim_slot_col(header, *slot) < header->cols;
}

uint32_t sim_exact_core_count(void)
{
    return sim_self.segment.header->rows * sim_self.segment.header->cols;
}

uint32_t sim_exact_slot_of_core(uint32_t core)
{
    const struct sim_header *const header = sim_self.segment.header;
    return sim_slot_at(header, core / header->cols, core % header->cols);
}

int sim_exact_pe_of(uint32_t slot)
{
    const struct sim_header *const header = sim_self.segment.header;
    const struct sim_workgroup *const group = &sim_self.assignment->workgroup;
    if (slot < group->first_slot || sim_slot_col(header, slot - group->first_slot) >= group->cols)
        return -1;
    const uint32_t pe = sim_pe_of_slot(header, group, slot);
    return pe < group->pes ? (int)pe : -1;
}

struct sim_register_view sim_exact_view(uint32_t slot)
{
    return (struct sim_register_view){(void *)sim_chip_address(slot, SIM_REGISTER_FILE_AT),
                                      &sim_self.segment.cores[slot], slot, &sim_self.segment};
}

static bool explain_core(uintptr_t address, char reason[SIM_ERROR_BYTES])
{
    const struct sim_header *const header = sim_self.segment.header;
    const uint32_t id = address >> SIM_CHIP_WINDOW_BITS, row = id >> SIM_CHIP_COL_BITS;
    if (row + NEARBY_ROWS / 2 < SIM_CHIP_FIRST_ROW || row >= SIM_CHIP_FIRST_ROW + NEARBY_ROWS)
        return false;
    snprintf(reason, SIM_ERROR_BYTES,
             "0x%zx is on core 0x%03x (row %u, col %u), which is not in the mesh: the %s has rows "
             "%d to %u and columns %d to %u",
             address, id, row, sim_slot_col(header, id), sim_chip_name(sim_chip_of_mesh(header)),
             SIM_CHIP_FIRST_ROW, SIM_CHIP_FIRST_ROW + header->rows - 1, SIM_CHIP_FIRST_COL,
             SIM_CHIP_FIRST_COL + header->cols - 1);
    return true;
}

static bool explain_offset(uintptr_t address, size_t bytes, char reason[SIM_ERROR_BYTES])
{
    const uint32_t offset = sim_exact_offset(address);
    const bool local = sim_exact_is_local(address);
    const bool gap = local && offset < SIM_STACK_AT &&
                     offset >= size_round_up(sim_program.globals_end, SIM_FIRST_PAGE_BYTES);
    if (sim_chip_is_memory(offset, bytes) && !gap)
        return false;
    if (offset < SIM_SRAM_BYTES)
        snprintf(reason, SIM_ERROR_BYTES,
                 "%zu bytes at 0x%zx run %zu past the end of SRAM, which is 0x%x bytes a core",
                 bytes, address, bytes - (SIM_SRAM_BYTES - offset), SIM_SRAM_BYTES);
    else
        snprintf(reason, SIM_ERROR_BYTES,
                 "0x%zx is past the end of SRAM, which is 0x%x bytes a core", address,
                 SIM_SRAM_BYTES);
    return true;
}

bool sim_exact_explain(uintptr_t address, size_t bytes, char reason[SIM_ERROR_BYTES])
{
    uint32_t slot;
    if (sim_exact_slot_of(address, &slot))
        return explain_offset(address, bytes, reason);
    if (address - SIM_FRAMEBUFFER_ADDRESS < SIM_FRAMEBUFFER_BYTES)
        return sim_framebuffer_explain(address, bytes, reason);
    if (!sim_exact_is_dram(address))
        return explain_core(address, reason);
    if (size_fits(address - SIM_DRAM_ADDRESS, bytes, SIM_DRAM_BYTES))
        return false;
    snprintf(reason, SIM_ERROR_BYTES, "%zu bytes at 0x%zx run past the end of DRAM, at 0x%x", bytes,
             address, SIM_DRAM_ADDRESS + SIM_DRAM_BYTES);
    return true;
}
