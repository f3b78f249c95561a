#include <string.h>
#include <unistd.h>

#include "sim/chip/exact.h"
#include "sim/chip/twin/twin.h"
#include "sim/memory/map.h"
#include "sim/pe/call.h"

struct sim_sram_map sim_twin;

/* The symmetric address has the same use on every PE, so this one's stands for them. */
static void see_buffer(const void *address, size_t bytes)
{
    sim_twin_check_use((uintptr_t)address, bytes, sim_call_site());
}

void sim_twin_load(void)
{
    if (!sim_sram_map_read(&sim_twin, "/proc/self/exe"))
        return;
    struct sim_sram_use *const use = sim_twin_use_of(sim_self.slot);
    uint32_t count = 0;
    for (const struct sim_part *part = sim_twin.parts; part < sim_twin.parts + sim_twin.count;
         part++) {
        if (part->kind == SIM_PART_STACK) {
            use->stack_top = part->end;
            use->stack_floor = part->end;
        } else if (part->kind != SIM_PART_SYMBOL && count < SIM_SRAM_USE_PARTS) {
            use->parts[count++] = (struct sim_used_part){
                (uint16_t)part->kind, (uint16_t)part->begin, (uint16_t)part->end};
        }
    }
    sim_map_see_buffer = see_buffer;
    use->program = sim_twin.hash;
    sim_store(&use->count, count);
}

/* As a label, the name tells this finding from others, and can be suppressed. */
static void report_struct(const char *line)
{
    const int length = (int)strcspn(line, " ");
    char text[SIM_REPORT_BYTES / 2] = "";
    size_t used = 0;
    for (const char *at = line + length; *at && used + sizeof "\n  " < sizeof text; at++) {
        if (*at == '\t')
            used = (size_t)(stpcpy(text + used, "\n  ") - text);
        else if (!strchr(SIM_MARKUP_BOTH, *at))
            text[used++] = *at;
    }
    sim_finding(SIM_FINDING_STRUCT_LAYOUT,
                "the chip lays out struct " SIM_MARKUP("label %d 0 %.*s") " otherwise, and it%s",
                (int)getpid(), length, line, text);
}

void sim_twin_check_program(void)
{
    if (sim_twin.too_large)
        sim_finding(SIM_FINDING_CHIP_FIT, "on the chip, the program %s",
                    sim_say_text(sim_twin.too_large).text);
    if (sim_twin.unbuilt)
        sim_finding(SIM_FINDING_CHIP_BUILD, "the program does not build for the chip: %s",
                    sim_say_text(sim_twin.unbuilt).text);
    for (size_t i = 0; i < sim_twin.shared_count; i++)
        report_struct(sim_twin.shared_structs[i]);
    sim_twin_follow_stack();
}
