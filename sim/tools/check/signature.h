/* A member's call of a collective, in terms that must be equal on all members. */
#ifndef SIM_TOOLS_CHECK_SIGNATURE_H
#define SIM_TOOLS_CHECK_SIGNATURE_H

#include "sim/tools/check/check.h"

/* A signature's terms. Those that a call does not have, or that need not agree, are 0. */
enum check_term {
    CHECK_ROUTINE,
    CHECK_COUNT,
    CHECK_ROOT,        /* or a split's start */
    CHECK_DEST_STRIDE, /* or an alignment, or a split's stride */
    CHECK_SOURCE_STRIDE,
    CHECK_DEST,
    CHECK_SOURCE,
    CHECK_TERMS
};

_Static_assert((int)CHECK_TERMS == SIM_SIGNATURE_TERMS, "the segment has room for the terms");

void check_terms_of(const struct sim_event *event, sim_u64 terms[CHECK_TERMS]);

/* Between this PE's symmetric address and a term that means it on every PE. Null is 0. */
uint64_t check_term_of(const void *address);
const void *check_address_of(uint64_t term);

/* One of a core's signatures; null from the first that was never used. */
const struct sim_signature *check_used_signature(uint32_t slot, uint32_t index);

/* Takes a whole copy of a signature. False unless it is published. */
bool check_read_signature(const struct sim_signature *signature, struct sim_signature *copy);

/* Finds the signature that a member has published for this round of the event's group. */
bool check_signature_of(const struct sim_event *event, int rank, uint32_t round,
                        struct sim_signature *copy);

/* Whether the call's size may differ among the members, since the user goes on past that. */
bool check_size_may_differ(const struct sim_event *event);

/* Reports, once all have arrived, that it does. */
void check_report_sizes(const struct sim_event *event, uint32_t round);

/* Gives the other members a moment to arrive, then reports how their calls differ. */
_Noreturn void check_refuse_disagreement(const struct sim_event *event, uint32_t round);

#endif
