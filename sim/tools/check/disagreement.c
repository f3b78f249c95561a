/* The report on members whose calls of a collective differ. */
#include "sim/tools/check/signature.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "sim/sync/wait.h"
#include "sim/util/pe_list.h"

enum {
    MOST_SIDES = 6,
    PATIENCE_NAPS = 700, /* since the last member arrived */
    NAP_US = 1000
};

/* The members that have one value for the term in dispute. */
struct side {
    struct sim_signature signature; /* of the first of them */
    int pe;
    struct sim_pes pes;
};

struct dispute {
    enum check_term term;
    size_t count;
    struct side sides[MOST_SIDES];
    struct sim_pes others;
};

/* The first to arrive may be the wrong one, which shows only when the rest have arrived. */
static void await_members(const struct sim_event *event, uint32_t round)
{
    struct sim_signature signature;
    for (int rank = 0, naps = 0; rank < event->set.size && naps < PATIENCE_NAPS;) {
        if (check_signature_of(event, rank, round, &signature)) {
            rank++;
            naps = 0;
        } else {
            sim_idle();
            usleep(NAP_US);
            naps++;
        }
    }
}

static bool allocates(const struct sim_event *event)
{
    return event->kind == SIM_EVENT_ALLOCATE || event->kind == SIM_EVENT_REALLOCATE;
}

bool check_size_may_differ(const struct sim_event *event)
{
    return allocates(event) && sim_finding_level(SIM_FINDING_ALLOCATION_SIZE) <= SIM_LEVEL_WARN;
}

static bool is_free_to_differ(const struct sim_signature *signature, enum check_term term)
{
    return (uint32_t)signature->terms[CHECK_ROUTINE] == SIM_EVENT_COLLECT &&
           (term == CHECK_COUNT || (term == CHECK_SOURCE && signature->terms[CHECK_COUNT] == 0));
}

static void take_sides(const struct sim_event *event, uint32_t round, struct dispute *dispute)
{
    for (int rank = 0; rank < event->set.size; rank++) {
        struct sim_signature member;
        if (!check_signature_of(event, rank, round, &member) ||
            is_free_to_differ(&member, dispute->term))
            continue;
        const int pe = sim_set_member(&event->set, rank);
        size_t side = 0;
        while (side < dispute->count &&
               dispute->sides[side].signature.terms[dispute->term] != member.terms[dispute->term])
            side++;
        if (side == dispute->count && side < MOST_SIDES)
            dispute->sides[dispute->count++] = (struct side){.signature = member, .pe = pe};
        sim_pes_add(side < MOST_SIDES ? &dispute->sides[side].pes : &dispute->others, (uint32_t)pe);
    }
}

static const char *routine_aspect(const struct dispute *dispute)
{
    const uint64_t first = dispute->sides[0].signature.terms[CHECK_ROUTINE];
    const uint64_t differences = first ^ dispute->sides[1].signature.terms[CHECK_ROUTINE];
    const uint64_t type = (uint64_t)(SIM_SIZE_MASK | SIM_CLASS_MASK) << 32;
    return (differences & ~type) || (uint32_t)first == SIM_EVENT_TEAM_SPLIT ? "the routine"
                                                                            : "the type";
}

/* The specification's name for the argument behind a term. */
static const char *term_name(const struct sim_event *event, const struct dispute *dispute)
{
    const bool splits = event->kind == SIM_EVENT_TEAM_SPLIT;
    const bool in_heap = event->kind >= SIM_EVENT_ALLOCATE && event->kind <= SIM_EVENT_FREE;
    switch (dispute->term) {
    case CHECK_ROUTINE:
        return routine_aspect(dispute);
    case CHECK_COUNT:
        if (splits || in_heap)
            return splits && event->split.team_count == 2 ? "xrange" : "size";
        return check_count_name(event);
    case CHECK_ROOT:
        return splits ? "start" : "PE_root";
    case CHECK_DEST_STRIDE:
        return splits ? "stride" : in_heap ? "alignment" : "dst";
    case CHECK_SOURCE_STRIDE:
        return "sst";
    case CHECK_DEST:
        return in_heap ? "ptr" : "dest";
    default:
        return "source";
    }
}

static struct sim_string say_side(const struct sim_event *event, const struct dispute *dispute,
                                  const struct side *side)
{
    const struct sim_string call =
        sim_say_call(side->pe, side->signature.routine, side->signature.site);
    const uint64_t value = side->signature.terms[dispute->term];
    if (dispute->term == CHECK_ROUTINE)
        return call;
    struct sim_string said = sim_format("%" PRId64, (int64_t)value);
    if (dispute->term >= CHECK_DEST)
        said = value ? sim_say_variable(check_address_of(value), sim_element_size(event->flags))
                     : sim_format("null");
    return sim_format("%s is %s, in %s", term_name(event, dispute), said.text, call.text);
}

/* The smallest side is the likeliest to be wrong. Among equals, PE 0's is the least likely. */
static const struct side *minority(const struct dispute *dispute)
{
    const struct side *smallest = &dispute->sides[1];
    for (const struct side *side = dispute->sides; side < dispute->sides + dispute->count; side++)
        if (sim_pes_count(&side->pes) < sim_pes_count(&smallest->pes))
            smallest = side;
    return smallest;
}

static void describe(const struct sim_event *event, const struct dispute *dispute,
                     char text[SIM_REPORT_BYTES])
{
    const struct side *const odd = minority(dispute);
    snprintf(text, SIM_REPORT_BYTES,
             "misuse: %s in %s\n  the PEs in this collective disagree on %s",
             sim_say_pe(odd->pe).text,
             sim_say_call(odd->pe, odd->signature.routine, odd->signature.site).text,
             term_name(event, dispute));
    for (const struct side *side = dispute->sides; side < dispute->sides + dispute->count; side++)
        snprintf(text + strlen(text), SIM_REPORT_BYTES - strlen(text), "\n  %s: %s",
                 sim_pes_format(&side->pes).text, say_side(event, dispute, side).text);
    if (sim_pes_count(&dispute->others))
        snprintf(text + strlen(text), SIM_REPORT_BYTES - strlen(text), "\n  %s: yet others",
                 sim_pes_format(&dispute->others).text);
}

void check_report_sizes(const struct sim_event *event, uint32_t round)
{
    struct dispute dispute = {.term = CHECK_COUNT};
    take_sides(event, round, &dispute);
    if (dispute.count < 2)
        return;
    char text[SIM_REPORT_BYTES];
    describe(event, &dispute, text);
    sim_finding(SIM_FINDING_ALLOCATION_SIZE, "%s", text);
}

void check_refuse_disagreement(const struct sim_event *event, uint32_t round)
{
    await_members(event, round);
    struct dispute dispute = {0};
    for (enum check_term term = 0; term < CHECK_TERMS && dispute.count < 2; term++) {
        dispute = (struct dispute){.term = term};
        if (term != CHECK_COUNT || !check_size_may_differ(event))
            take_sides(event, round, &dispute);
    }
    if (dispute.count < 2)
        sim_refuse(SIM_FINDING_COLLECTIVE_MISMATCH,
                   "another PE of %s has made a different collective call",
                   sim_set_format(&event->set).text);
    char text[SIM_REPORT_BYTES];
    describe(event, &dispute, text);
    sim_stop(dispute.term == CHECK_COUNT && allocates(event) ? SIM_FINDING_ALLOCATION_SIZE
                                                             : SIM_FINDING_COLLECTIVE_MISMATCH,
             "%s", text);
}
