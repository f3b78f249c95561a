/*
 * The operations that this PE has issued and that have not taken effect. They may do so in any
 * order, except that a fence orders those to one PE on one context, a signal follows its data, and
 * a core's own stores keep their place among the writes to their target.
 */
#ifndef SIM_TOOLS_SCHEDULE_PENDING_H
#define SIM_TOOLS_SCHEDULE_PENDING_H

#include "sim/pe/hooks.h"

/* Selects some of the pending operations. */
struct sim_pending_filter {
    uintptr_t ctx; /* or SIM_HANDLE_INVALID for any */
    int pe;        /* or -1 for any */
    bool fenced;   /* only those that a fence keeps ahead of anything issued now */
};

#define SIM_PENDING_ALL ((struct sim_pending_filter){.pe = -1})

/* A core's own stores have a context to themselves. Their target need not be a PE. */
#define SIM_CTX_STORES UINTPTR_MAX
#define SIM_PENDING_STORES(target) ((struct sim_pending_filter){SIM_CTX_STORES, target, false})

/* Operations that this thread issues from here on belong to another call. */
void sim_pending_next_call(void);

/* A non-blocking put reads its source when it is delivered; a blocking one is copied now. */
void sim_pending_add_transfer(const struct sim_access *access, bool nonblocking);
void sim_pending_add_task(uintptr_t ctx, int pe, void (*task)(const void *job), const void *job,
                          size_t job_bytes);
void sim_pending_add_store(int target, void *address, const void *data, size_t bytes);
void sim_pending_fence(uintptr_t ctx);

size_t sim_pending_count(void);
bool sim_pending_is_full(void);
bool sim_pending_has(struct sim_pending_filter filter);
bool sim_pending_exceeds(struct sim_pending_filter filter, size_t bytes); /* in all */

/* Delivers one that matches the filter, or one that must go before it. Returns its PE, or -1. */
int sim_pending_deliver_one(struct sim_pending_filter filter);

/* In the order of issue, and so drawing no number. Gets may be dropped, as at exit. */
void sim_pending_deliver_all(bool with_gets);

#endif
