/* Collisions in SRAM, which the native program is spared: its code, globals and stack lie
 * elsewhere. */
#include <link.h>

#include "sim/chip/exact.h"
#include "sim/chip/twin/twin.h"
#include "sim/pe/call.h"
#include "sim/util/size.h"

struct sim_sram_map sim_twin;

static uintptr_t code_begin, code_end; /* the native program's own */

static int find_code(struct dl_phdr_info *program, size_t bytes, void *unused)
{
    (void)bytes;
    (void)unused;
    for (size_t i = 0; i < program->dlpi_phnum; i++) {
        const Elf32_Phdr *const part = &program->dlpi_phdr[i];
        if (part->p_type == PT_LOAD &&
            (uintptr_t)sim_program.main - part->p_vaddr < part->p_memsz) {
            code_begin = part->p_vaddr;
            code_end = part->p_vaddr + part->p_memsz;
        }
    }
    return 1; /* the program comes first */
}

void sim_twin_load(void)
{
    if (sim_sram_map_read(&sim_twin, "/proc/self/exe"))
        dl_iterate_phdr(find_code, NULL);
}

/* "the globals, 0x3f0 to 0x32cf, at table", where that is the last symbol among these addresses. */
static struct sim_string say_part(const struct sim_part *part, uint32_t begin, uint32_t end)
{
    const struct sim_part *const symbol = sim_sram_map_find(
        &sim_twin, SIM_PART_SYMBOL, size_max(begin, part->begin), size_min(end, part->end));
    return sim_format("%s%s%s (0x%x to 0x%x)", symbol ? sim_say_text(symbol->name).text : "",
                      symbol ? ", in " : "", sim_part_description(part->kind), part->begin,
                      part->end - 1);
}

static void check_stack(void)
{
    const struct sim_part *const stack =
        sim_sram_map_find(&sim_twin, SIM_PART_STACK, 0, SIM_SRAM_BYTES);
    const struct sim_part *highest = NULL;
    for (size_t i = 0; stack && i < sim_twin.count; i++) {
        const struct sim_part *const part = &sim_twin.parts[i];
        if (part->kind < SIM_PART_STACK && part->end > stack->begin &&
            (!highest || part->end > highest->end))
            highest = part;
    }
    if (!highest)
        return;
    const bool above_heap = highest->kind == SIM_PART_GUARD &&
                            sim_sram_map_find(&sim_twin, SIM_PART_HEAP, 0, SIM_SRAM_BYTES);
    sim_finding(SIM_FINDING_CHIP_STACK,
                "on the chip, the stack can take %u bytes, down to 0x%x, and overwrite %s\n"
                "  the calls, with their frames' bytes, are %s%s",
                sim_twin.stack_bytes, stack->begin,
                say_part(highest, stack->begin, stack->end).text,
                sim_say_text(sim_twin.calls ? sim_twin.calls : "unknown").text,
                above_heap ? "\n  the symmetric heap ends there; -Wl,--defsym=chip_stack_bytes=N "
                             "gives the stack more"
                           : "");
}

void sim_twin_check_program(void)
{
    if (sim_twin.too_large)
        sim_finding(SIM_FINDING_CHIP_FIT, "on the chip, the program %s",
                    sim_say_text(sim_twin.too_large).text);
    if (sim_twin.unbuilt)
        sim_finding(SIM_FINDING_CHIP_BUILD, "the program does not build for the chip: %s",
                    sim_say_text(sim_twin.unbuilt).text);
    check_stack();
}

/* What has these bytes on the chip, if natively they can only have come from a literal address. */
static const struct sim_part *owner_of(uint32_t begin, uint32_t end)
{
    static const enum sim_part_kind kinds[] = {SIM_PART_CODE,   SIM_PART_GLOBALS, SIM_PART_PROGRAM,
                                               SIM_PART_MALLOC, SIM_PART_GUARD,   SIM_PART_STACK};
    if (sim_twin.uses_end || sim_finding_level(SIM_FINDING_LITERAL_ADDRESS) == SIM_LEVEL_OFF ||
        begin - sim_self.heap.begin < sim_self.heap.bytes)
        return NULL;
    const struct sim_part *owner = NULL;
    for (size_t i = 0; !owner && i < sizeof kinds / sizeof *kinds; i++)
        owner = sim_sram_map_find(&sim_twin, kinds[i], begin, end);
    return owner && !sim_sram_map_find(&sim_twin, SIM_PART_SECTION, begin, end) ? owner : NULL;
}

static void report(const struct sim_part *owner, uint32_t begin, uint32_t end, const void *site)
{
    const bool in_stack = owner->kind == SIM_PART_STACK && sim_twin.calls;
    sim_finding(SIM_FINDING_LITERAL_ADDRESS,
                "%s uses the literal address 0x%x at %s\n"
                "  on the chip, that overlaps %s%s%s\n"
                "  `epimesh map` shows what is free",
                sim_say_pe(sim_self.pe).text, begin, sim_say_site(site).text,
                say_part(owner, begin, end).text, in_stack ? ", in the calls " : "",
                in_stack ? sim_say_text(sim_twin.calls).text : "");
}

void sim_twin_check_instruction(uintptr_t address, uintptr_t code)
{
    /* The C library reads around a string, a whole vector at a time. */
    if (address >= SIM_SRAM_BYTES || code < code_begin || code >= code_end)
        return;
    const struct sim_part *const owner = owner_of(address, address + 1);
    if (owner) /* a site is a return address, and so lies after its instruction's start */
        report(owner, address, address + 1, (const void *)(code + 1));
}

/* Another core may have another program. */
void sim_twin_check_buffer(uintptr_t address, size_t bytes)
{
    static const void *reported; /* a repeat would cost the formatting */
    const uint32_t begin = sim_exact_offset(address);
    uint32_t slot;
    if (begin >= SIM_SRAM_BYTES || !sim_twin.count || !sim_exact_slot_of(address, &slot) ||
        slot != sim_self.slot || sim_call.site == reported)
        return;
    const struct sim_part *const owner = owner_of(begin, begin + bytes);
    if (!owner)
        return;
    reported = sim_call.site;
    report(owner, begin, begin + bytes, sim_call.site);
}
