/*
 * The exact map: each core's window and DRAM at the chip's addresses, and one's own globals and
 * stack again at their local ones.
 */
#include "sim/memory/map.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>

#include "sim/chip/exact.h"
#include "sim/chip/twin/twin.h"
#include "sim/pe/count.h"
#include "sim/segment/eventcount.h"
#include "sim/util/size.h"
#include "sim/util/string.h"

enum {
    CHIP_STACK_BYTES = 2048, /* what the heap leaves on the board */
    LOADING_NAP_US = 10000,
    TYPE_GROUP = 3,
    TYPE_DRAM = 5,
};

struct sim_exact sim_exact;

bool sim_map_plan_singleton(struct sim_plan *plan, char error[SIM_ERROR_BYTES])
{
    error[0] = '\0';
    *plan = sim_chip_plan((enum sim_chip)sim_program.chip);
    return true;
}

static bool map_at(uintptr_t address, size_t bytes, uint64_t at)
{
    void *const base = mmap((void *)address, bytes, PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_FIXED_NOREPLACE, sim_self.segment.fd, (off_t)at);
    return base == (void *)address;
}

static bool map_part(uintptr_t base, uint32_t slot, uint32_t begin, uint32_t end)
{
    return map_at(base + begin, end - begin, sim_window_at(sim_self.segment.header, slot) + begin);
}

static bool map_chip(void)
{
    const struct sim_header *const header = sim_self.segment.header;
    for (uint32_t core = 0; core < header->rows * header->cols; core++) {
        const uint32_t slot = sim_slot_at(header, core / header->cols, core % header->cols);
        const uintptr_t base = sim_chip_address(slot, 0);
        if (!map_part(base, slot, 0, SIM_SRAM_BYTES) ||
            !map_part(base, slot, SIM_GLOBALS_AT, SIM_REGISTERS_AT))
            return false;
    }
    if (!map_at(SIM_DRAM_ADDRESS, SIM_DRAM_BYTES, header->areas[SIM_AREA_DRAM].at))
        return false;
    madvise((void *)SIM_DRAM_ADDRESS, SIM_DRAM_BYTES, MADV_DONTDUMP);
    return map_part(0, sim_self.slot, SIM_STACK_AT, SIM_STACK_END);
}

static bool fits_mesh(char error[SIM_ERROR_BYTES])
{
    const struct sim_header *const header = sim_self.segment.header;
    const enum sim_chip chip = (enum sim_chip)sim_program.chip;
    if (header->map != SIM_MAP_EXACT)
        sim_error(error,
                  "%s was built with --chip, but oshrun did not find it among its arguments: name "
                  "it there, not only inside a script",
                  program_invocation_name);
    else if (chip == SIM_CHIP_E64 && sim_chip_of_mesh(header) != chip)
        sim_error(error, "%s was built for the e64, and this board is an e16",
                  program_invocation_name);
    else
        return true;
    return false;
}

static void write_configuration(void)
{
    const struct sim_header *const header = sim_self.segment.header;
    const struct sim_workgroup *const group = &sim_self.assignment->workgroup;
    const struct sim_dram_config dram = {TYPE_DRAM, SIM_DRAM_ADDRESS};
    sim_exact.group = (struct sim_group_config){
        .type = TYPE_GROUP,
        .chip_type = sim_chip_of_mesh(header) == SIM_CHIP_E64,
        .first_id = SIM_CHIP_FIRST_ID + group->first_slot,
        .first_row = SIM_CHIP_FIRST_ROW + sim_slot_row(header, group->first_slot),
        .first_col = SIM_CHIP_FIRST_COL + sim_slot_col(header, group->first_slot),
        .rows = group->rows,
        .cols = group->cols,
        .row = (uint32_t)sim_self.pe / group->cols,
        .col = (uint32_t)sim_self.pe % group->cols};
    uint8_t *const window = sim_window_of(sim_self.pe);
    memcpy(window + SIM_GROUP_CONFIG_AT, &sim_exact.group, sizeof sim_exact.group);
    memcpy(window + SIM_DRAM_CONFIG_AT, &dram, sizeof dram);
    /* A program's own, in section workgroup_cfg or ext_mem_cfg, are the ones in SRAM. */
    if ((uintptr_t)sim_program.group_config >= SIM_GLOBALS_AT)
        *sim_program.group_config = sim_exact.group;
    if ((uintptr_t)sim_program.dram_config >= SIM_GLOBALS_AT)
        *sim_program.dram_config = dram;
}

/* Where the twin has it, or else after the room that the globals and the smallest code would take.
 */
static void place_heap(uintptr_t sections_end)
{
    const struct sim_part *const chips =
        sim_sram_map_find(&sim_twin, SIM_PART_HEAP, 0, SIM_SRAM_BYTES);
    const struct sim_part *const code =
        sim_sram_map_find(&sim_twin, SIM_PART_CODE, 0, SIM_SRAM_BYTES);
    const size_t code_end = chips && code ? code->end : SIM_FIRST_PAGE_BYTES;
    const size_t end = chips ? chips->end : SIM_SRAM_BYTES - CHIP_STACK_BYTES;
    const size_t used =
        chips ? chips->begin : code_end + (sim_program.globals_end - SIM_GLOBALS_AT);
    const size_t begin = size_round_up(size_max(used, sections_end), sizeof(uint64_t));
    sim_exact.heap_begin = size_min(begin, end);
    sim_exact.heap_end = end;
    sim_fixed_memory = (struct sim_fixed_memory){begin - code_end, code_end + SIM_SRAM_BYTES - end};
}

/*
 * Loading a core would undo what an earlier one had already written to it, or to DRAM. A host
 * that holds its cores at their gates sees to that itself.
 */
static void await_workgroup(void)
{
    sim_store(&sim_exact.own.registers->loaded, 1);
    sim_futex_wake(&sim_exact.own.registers->loaded);
    for (int pe = sim_self.pes; sim_load(&sim_self.core->gate) && pe-- > 0;) {
        const struct sim_registers *const its = (void *)(sim_window_of(pe) + SIM_REGISTER_FILE_AT);
        while (!sim_load(&its->loaded) && sim_load(&sim_core_of(pe)->state) == SIM_CORE_EMPTY)
            sim_futex_wait(&its->loaded, 0, LOADING_NAP_US);
    }
}

static struct sim_region local_region(uintptr_t begin, uintptr_t end)
{
    return (struct sim_region){begin, end - begin, begin};
}

bool sim_map_open(char error[SIM_ERROR_BYTES])
{
    return fits_mesh(error);
}

bool sim_map_attach(char error[SIM_ERROR_BYTES])
{
    if (!map_chip())
        return sim_error(error, "cannot map the chip's memory at its addresses: %s",
                         strerror(errno));
    sim_framebuffer_map();
    sim_self.window_bits = SIM_CHIP_WINDOW_BITS;
    sim_self.windows = (uint8_t *)sim_chip_address(sim_self.assignment->workgroup.first_slot, 0);
    sim_exact.own = sim_exact_view(sim_self.slot);

    const struct sim_region pages =
        local_region(SIM_GLOBALS_AT, size_round_up(sim_program.globals_end, SIM_FIRST_PAGE_BYTES));
    uintptr_t sections_end;
    if (!sim_exact_load(&pages, &sections_end, error))
        return false;
    write_configuration();
    sim_twin_load();
    place_heap(sections_end);
    sim_self.heap = local_region(sim_exact.heap_begin, sim_exact.heap_begin);
    sim_self.globals[0] = pages;
    sim_self.globals[1] = local_region(SIM_PROGRAM_AT, SIM_SRAM_BYTES);
    sim_self.globals[2] = local_region(SIM_STACK_AT, SIM_STACK_END);
    /* Any program may work out another core's address, and store to it. */
    sim_store(&sim_self.cores[0].raw_stores, 1);
    await_workgroup();
    return true;
}
