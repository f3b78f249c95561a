#include "sim/chip/race_report.h"

#include "sim/chip/exact.h"
#include "sim/chip/race_clock.h"
#include "sim/util/atomic.h"
#include "sim/util/hash.h"

enum {
    RECENT_RACES = 256
};

/* A core of this job may not have got as far as naming its program. */
static bool runs_this_program(uint32_t slot)
{
    const uint64_t program = sim_race_cores[sim_race_core_of(slot)].program;
    return program == sim_race_cores[sim_race_core_of(sim_self.slot)].program ||
           (program == 0 && sim_exact_pe_of(slot) >= 0);
}

static struct sim_string say_core(uint32_t slot)
{
    const int pe = sim_exact_pe_of(slot);
    return pe >= 0 ? sim_say_pe(pe) : sim_format("core 0x%03x", SIM_CHIP_FIRST_ID + slot);
}

static struct sim_string say_place(const struct sim_program_access *access)
{
    uint32_t slot;
    if (!sim_exact_slot_of(access->address, &slot))
        return sim_format("0x%zx, in DRAM", access->address);
    const uintptr_t local = sim_exact_offset(access->address);
    const bool is_named =
        runs_this_program(slot) && local >= SIM_GLOBALS_AT && local < sim_program.globals_end;
    return sim_format("%s, on %s",
                      is_named ? sim_say_variable((void *)local, access->bytes).text
                               : sim_format("0x%zx", local).text,
                      say_core(slot).text);
}

/* A program has the same addresses on every core. Another one's lines need its process. */
static struct sim_string say_site(struct race_party party)
{
    const struct sim_core *const core = &sim_self.segment.cores[party.slot];
    if (runs_this_program(party.slot))
        return sim_say_site(party.site);
    if (sim_load(&core->state) == SIM_CORE_RUNNING)
        return sim_format(SIM_MARKUP("site %d %p"), core->pid, party.site);
    return sim_format("%p of a program that has ended", party.site);
}

/* Wording a report takes far longer than finding the race, which a loop may do at every turn. */
static bool is_worth_reporting(const struct sim_program_access *access, struct race_party first)
{
    static uint64_t recent[RECENT_RACES];
    uint64_t key = sim_hash(0, &first.site, sizeof first.site);
    key = sim_hash(key, &access->site, sizeof access->site);
    key = sim_hash(key, &access->address, sizeof access->address);
    const bool found = recent[key % RECENT_RACES] == key;
    recent[key % RECENT_RACES] = key;
    return !found && sim_finding_level(SIM_FINDING_RACE) != SIM_LEVEL_OFF;
}

static void report(const struct sim_program_access *access, const char *first, const char *cure)
{
    sim_finding(SIM_FINDING_RACE, "data race: %s\n  %s\n  %s %s it: %s at %s\n  %s",
                say_place(access).text, first, say_core(sim_self.slot).text,
                access->use & SIM_USE_STORE ? "writes" : "reads", access->routine,
                sim_say_site(access->site).text, cure);
}

void sim_race_report_cores(const struct sim_program_access *access, struct race_party first)
{
    if (is_worth_reporting(access, first))
        report(access,
               sim_format("%s %s it: at %s", say_core(first.slot).text,
                          first.stores ? "writes" : "reads", say_site(first).text)
                   .text,
               "nothing orders them: missing e_barrier between them, one mutex around both, or a "
               "volatile flag");
}

void sim_race_report_dma(const struct sim_program_access *access, struct race_party first,
                         unsigned channel)
{
    if (is_worth_reporting(access, first))
        report(access,
               sim_format("DMA channel %u may still be %s it: started at %s", channel,
                          first.stores ? "writing" : "reading", say_site(first).text)
                   .text,
               "missing e_dma_wait between them");
}
