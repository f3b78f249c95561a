#include "sim/tools/race/report.h"

#include <inttypes.h>
#include <stdio.h>

#include "sim/pe/finding.h"
#include "sim/pe/self.h"
#include "sim/tools/race/buffers.h"
#include "sim/tools/race/poll.h"
#include "sim/tools/race/shadow.h"
#include "sim/util/hash.h"

enum {
    RECENT_RACES = 256
};

struct race_party sim_race_party(const struct race_access *access)
{
    if (access->operation)
        return race_party_of(access->kind, access->operation);
    return (struct race_party){sim_self.pe, sim_race_self->id, access->kind, access->site, NULL};
}

/* Names the first run of the bytes, by where it is in this PE's own memory. */
static struct sim_string say_place(int owner, struct race_bytes bytes)
{
    const unsigned skipped = (unsigned)__builtin_ctzll(bytes.mask);
    const uint64_t at = bytes.line + skipped, beyond = ~(bytes.mask >> skipped);
    const size_t count = beyond ? (size_t)__builtin_ctzll(beyond) : RACE_LINE_BYTES;
    if (owner < 0)
        return sim_format("a buffer in the %s of PE %d",
                          sim_race_is_on_main_stack((uintptr_t)at) ? "stack" : "private memory",
                          sim_self.pe);
    const struct sim_region *region = &sim_self.heap;
    for (size_t i = 0; i < SIM_REGIONS; i++)
        if (at - sim_self.globals[i].offset < sim_self.globals[i].bytes)
            region = &sim_self.globals[i];
    const void *const address = (const void *)(region->begin + (uintptr_t)(at - region->offset));
    return sim_format("%s, on PE %d", sim_say_variable(address, count).text, owner);
}

static const char *verb_of(race_kind kind)
{
    if (kind & RACE_PSYNC)
        return "uses it as its pSync";
    if (kind & RACE_BUFFER)
        return kind & RACE_WRITES ? "may still be writing it" : "may still be reading it";
    if ((kind & RACE_DOMAIN_MASK) == RACE_LOCK_DOMAIN)
        return "uses it as a lock";
    if (kind & RACE_ATOMIC)
        return kind & RACE_WRITES ? "updates it atomically" : "reads it atomically";
    return kind & RACE_WRITES ? "writes it" : "reads it";
}

static struct sim_string say_party(const struct race_party *party)
{
    const char *const unnamed = party->kind & RACE_WRITES ? "a store" : "a load";
    const unsigned slot = race_owner_of(party->thread).slot;
    return sim_format("%s%s %s: %s", sim_say_pe(party->pe).text,
                      slot ? sim_format(", thread %u,", slot).text : "", verb_of(party->kind),
                      sim_race_say_site(party->pe, party->site, unnamed).text);
}

/* The first access was issued before the second, by the program's own order, but was not done. */
static struct sim_string say_missing_completion(const struct race_party *first,
                                                const struct race_party *second)
{
    const struct race_operation *const open = first->operation;
    const char *const quiet = open->context ? "shmem_ctx_quiet on its context" : "shmem_quiet";
    const char *const fence = open->context ? "shmem_ctx_fence on its context" : "shmem_fence";
    if (first->kind & RACE_BUFFER)
        return sim_format("missing %s: a non-blocking operation owns its buffer until then", quiet);
    if (first->pe == second->pe) {
        if (first->kind & second->kind & RACE_FENCED && open->context == second->operation->context)
            return sim_format("missing %s between them: they may arrive in either order", fence);
        return sim_format("missing %s between them: the first may not be complete", quiet);
    }
    const enum race_channel channel = sim_race_channel_of(first->thread);
    if (channel == RACE_BY_FLAG && first->kind & RACE_FENCED && open->target == second->pe)
        return sim_format(
            "missing %s on PE %d between the first and its flag, which may overtake it", fence,
            first->pe);
    if (channel == RACE_BY_FLAG)
        return sim_format("missing %s on PE %d between the first and its flag: a fence orders only "
                          "writes to one PE",
                          quiet, first->pe);
    if (open->context)
        return sim_format("missing %s on PE %d after the first: shmem_quiet, barriers and locks "
                          "complete only the default context",
                          quiet, first->pe);
    if (channel == RACE_BY_SYNC)
        return sim_format("missing shmem_quiet on PE %d after the first, or a barrier in place of "
                          "the sync, which completes nothing",
                          first->pe);
    return sim_format("missing shmem_quiet on PE %d after the first, or a barrier between them",
                      first->pe);
}

static struct sim_string say_cure(enum sim_finding finding, const struct race_party *first,
                                  const struct race_party *second)
{
    const struct race_operation *const open = first->operation;
    if (open && open->issued <= sim_race_clock[first->thread])
        return say_missing_completion(first, second);
    if (first->pe == second->pe)
        return sim_format("nothing orders the two threads: missing a join, a barrier of threads or "
                          "a mutex");
    const char *polls = "";
    if (finding == SIM_FINDING_POLLING)
        polls = "\n  if the load polls a flag, use a wait, or allow it with --check polling=off";
    else if (sim_race_loads_flag(first, second) || sim_race_loads_flag(second, first))
        polls = "\n  if the load polls a flag, use a wait, or allow it with --suppress";
    return sim_format("nothing orders them: missing a barrier between them, a lock around them, or "
                      "a fence and a flag%s",
                      polls);
}

static const char *note_on(race_kind a, race_kind b)
{
    if (!((a | b) & RACE_ATOMIC) || (a | b) & RACE_BUFFER)
        return "";
    if ((a & RACE_DOMAIN_MASK) == RACE_LOCK_DOMAIN || (b & RACE_DOMAIN_MASK) == RACE_LOCK_DOMAIN)
        return "\n  only the lock routines may touch a lock that is in use";
    if (!(a & b & RACE_ATOMIC))
        return "\n  an atomic is safe only against other atomics, waits and tests";
    if ((a ^ b) & RACE_DOMAIN_MASK)
        return "\n  atomics in different atomicity domains do not exclude each other";
    return "\n  atomics of different types do not exclude each other";
}

/* Wording a report takes far longer than finding the race, which a loop may do at every turn. */
static bool is_recent(int owner, struct race_bytes bytes, race_site first, race_site second)
{
    static uint64_t recent[RECENT_RACES];
    const uint64_t at = bytes.line + (unsigned)__builtin_ctzll(bytes.mask),
                   in_heap = at - sim_self.heap.offset;
    struct sim_block block;
    const bool in_block =
        owner >= 0 && in_heap < sim_self.heap.bytes &&
        sim_blocks_find((const void *)(sim_self.heap.begin + (uintptr_t)in_heap), &block);
    const uint64_t race[] = {first, second, in_block ? block.address : at};
    const uint64_t key = sim_hash(0, race, sizeof race);
    const bool found = recent[key % RECENT_RACES] == key;
    recent[key % RECENT_RACES] = key;
    return found;
}

static void report(enum sim_finding finding, int owner, struct race_bytes bytes,
                   const struct race_party *first, const struct race_party *second)
{
    char text[SIM_REPORT_BYTES];
    snprintf(text, sizeof text, "data race: %s\n  %s\n  %s%s\n  %s", say_place(owner, bytes).text,
             say_party(first).text, say_party(second).text, note_on(first->kind, second->kind),
             say_cure(finding, first, second).text);
    if (!sim_finding_stops(finding, text))
        return;
    race_hold(-1);
    sim_stop(finding, "%s", text);
}

void sim_race_report(int owner, struct race_bytes bytes, struct race_party first,
                     struct race_party second)
{
    /* Races among a PE's threads in which the library has no part are ThreadSanitizer's. */
    if (first.pe == second.pe && !sim_race_site_is_librarys(first.site) &&
        !sim_race_site_is_librarys(second.site))
        return;
    const struct race_party *const load = first.kind & RACE_WRITES ? &second : &first;
    const struct race_party *const write = load == &first ? &second : &first;
    const enum sim_finding finding =
        sim_race_is_polling(load, write) ? SIM_FINDING_POLLING : SIM_FINDING_RACE;
    if (sim_finding_level(finding) != SIM_LEVEL_OFF &&
        !is_recent(owner, bytes, first.site, second.site))
        report(finding, owner, bytes, &first, &second);
    if (load->pe == owner && sim_race_loads_flag(load, write))
        sim_race_shadow_note_polled(owner, bytes);
}
