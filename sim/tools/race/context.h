/* This PE's contexts: which of their operations a fence has ordered, and a quiet will complete. */
#ifndef SIM_TOOLS_RACE_CONTEXT_H
#define SIM_TOOLS_RACE_CONTEXT_H

#include "sim/tools/race/record.h"

/* When an operation is done, as its origin sees it. */
enum race_timing {
    RACE_AT_ONCE,           /* a blocking get */
    RACE_AFTER_FENCED,      /* a blocking atomic: at once, and after what was fenced ahead of it */
    RACE_BY_FENCE_OR_QUIET, /* a put, or any other atomic */
    RACE_BY_QUIET,          /* a non-blocking get, or the reply to a non-blocking atomic */
};

/* A new operation at `target`, whose lock it takes. The caller drops it. */
race_ref sim_race_issue(uintptr_t ctx, int target, race_site site, enum race_timing timing,
                        bool writes);

/* One at this PE that is done when `operation` is, for its local buffer. The caller drops it. */
race_ref sim_race_issue_buffer(uintptr_t ctx, race_ref operation);

/* The value of these bytes will be this PE's after a quiet. */
void sim_race_fetch_later(uintptr_t ctx, int target, uint64_t offset, size_t bytes);

/* At the end of a call: sees the values that its quiets have brought. */
void sim_race_receive_fetches(void);

/* A store to `target` comes after what fences have ordered, on any context that orders stores. */
void sim_race_order_store(int target);

void sim_race_create_context(uintptr_t ctx, long options);
void sim_race_fence(uintptr_t ctx);
void sim_race_quiet(uintptr_t ctx);
void sim_race_quiet_target(uintptr_t ctx, int target);

/* These complete what they destroy. SIM_HANDLE_INVALID stands for every team. */
void sim_race_destroy_context(uintptr_t ctx);
void sim_race_destroy_contexts_of(uintptr_t team);

void sim_race_note_team(uintptr_t team, uintptr_t parent);
race_kind sim_race_domain_of(uintptr_t ctx);

#endif
