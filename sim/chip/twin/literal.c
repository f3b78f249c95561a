/*
 * Literal addresses. Natively a core's code, globals and stack lie outside SRAM, so a buffer that
 * would overwrite them on the chip does no harm.
 */
#include <string.h>

#include "sim/chip/exact.h"
#include "sim/chip/twin/twin.h"
#include "sim/util/size.h"

enum {
    REMEMBERED_SITES = 64
};

/* A repeat would cost the formatting, and a loop may make one for each word. */
static bool is_reported(const void *site)
{
    static const void *sites[REMEMBERED_SITES];
    const void **const entry = &sites[(uintptr_t)site % REMEMBERED_SITES];
    const bool known = *entry == site;
    *entry = site;
    return known;
}

static struct sim_string say_core(uint32_t slot)
{
    const int pe = sim_exact_pe_of(slot);
    if (slot == sim_self.slot)
        return (struct sim_string){""};
    return pe < 0 ? sim_format(" of core 0x%03x", SIM_CHIP_FIRST_ID + slot)
                  : sim_format(" of PE %d", pe);
}

static void report(uint32_t slot, const struct sim_part *owner, uint32_t begin, uint32_t end,
                   const void *site)
{
    static const struct sim_sram_map unknown;
    const bool is_same_program = sim_twin_use_of(slot)->program == sim_twin.hash;
    const bool in_own_stack = owner->kind == SIM_PART_STACK && slot == sim_self.slot;
    sim_finding(
        SIM_FINDING_LITERAL_ADDRESS,
        "%s uses the literal address 0x%x%s at %s\n"
        "  on the chip, that overlaps %s%s%s\n"
        "  `epimesh map` shows what is free",
        sim_say_pe(sim_self.pe).text, begin, say_core(slot).text, sim_say_site(site).text,
        sim_say_text(
            sim_sram_map_say(is_same_program ? &sim_twin : &unknown, owner, begin, end).text)
            .text,
        in_own_stack ? ", in the calls " : "", in_own_stack ? sim_twin_say_deepest().text : "");
}

bool sim_twin_check_use(uintptr_t address, size_t bytes, const void *site)
{
    const uint32_t begin = sim_exact_offset(address);
    uint32_t slot;
    if (begin >= SIM_SRAM_BYTES || bytes == 0 || !sim_exact_slot_of(address, &slot))
        return false;
    if (sim_twin.count == 0)
        return true;
    const uint32_t end = begin + size_min(bytes, SIM_SRAM_BYTES - begin);
    struct sim_sram_use *const use = sim_twin_use_of(slot);
    struct sim_part owner;
    sim_sram_use_claim(
        use, (union sim_sram_claim){{(uint16_t)end, (uint16_t)sim_self.slot, (uintptr_t)site}});
    if (sim_sram_use_collides(use, begin, end, &owner) && !is_reported(site))
        report(slot, &owner, begin, end, site);
    /* What is free in another program may be taken in this one. */
    return slot == sim_self.slot ||
           !sim_sram_use_collides(sim_twin_use_of(sim_self.slot), begin, end, &owner);
}
