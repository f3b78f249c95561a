/*
 * The scheduler's state under --seed. Only the PE that holds the run token runs, and every choice
 * comes from one stream of random numbers that only the holder draws from, so a seed gives one run.
 * Lives in the segment's SIM_AREA_SCHEDULE; all but `holder` and the flags are guarded by `lock`.
 */
#ifndef SIM_SEGMENT_SCHEDULER_H
#define SIM_SEGMENT_SCHEDULER_H

#include "sim/segment/segment.h"

#define SIM_SCHEDULER_NOBODY UINT32_MAX

enum {
    SIM_SCHEDULER_WHY_BYTES = 96
};

enum sim_slot_state {
    SIM_SLOT_READY,
    SIM_SLOT_BLOCKED,     /* in a wait */
    SIM_SLOT_UNSCHEDULED, /* it stayed outside the library too long, and runs without the token */
    SIM_SLOT_GONE,
};

struct sim_scheduler_slot {
    uint32_t state;     /* enum sim_slot_state */
    uint32_t priority;  /* the ready PE with the highest runs */
    sim_u64 yielded_at; /* if not 0, its place in the queue of PEs that have yielded */

    /* While it is blocked. */
    sim_u64 eventcount_at;
    sim_u64 looked_at;    /* the step at which its condition was last false */
    uint32_t epoch;       /* of that eventcount, when it blocked */
    uint32_t has_pending; /* it has operations to deliver */
};

enum sim_strategy {
    SIM_STRATEGY_PCT,  /* fixed priorities, lowered at a few steps (Burckhardt et al., 2010) */
    SIM_STRATEGY_POS,  /* new priorities for the PEs that a step involves (Yuan et al., 2018) */
    SIM_STRATEGY_WALK, /* now and then, any other PE */
    SIM_STRATEGIES
};

struct sim_scheduler {
    uint32_t lock;
    uint32_t holder;    /* a PE, or SIM_SCHEDULER_NOBODY */
    uint32_t abandoned; /* every PE runs freely from now on */
    uint32_t stalls;    /* how often the watchdog has unscheduled a PE */
    struct sim_workgroup workgroup;

    uint32_t strategy; /* enum sim_strategy */
    uint32_t depth;    /* PCT: changes before the horizon doubles */
    uint32_t changes;
    uint32_t slice;          /* a PE yields after this many steps, in case it polls */
    uint32_t early_delivery; /* one step in this many delivers early; 0 for none */
    uint32_t joined;         /* some PE has taken the token: the program uses the library */
    char why_unordered[SIM_SCHEDULER_WHY_BYTES]; /* of the first stall, worded to follow "a PE" */
    sim_u64 random, steps, yields, horizon, next_change;
    struct sim_scheduler_slot slots[];
};

static inline size_t sim_scheduler_bytes(uint32_t pes)
{
    return sizeof(struct sim_scheduler) + pes * sizeof(struct sim_scheduler_slot);
}

/* Picks the strategy and the first holder. The area is zero. */
void sim_scheduler_start(struct sim_scheduler *scheduler, const struct sim_segment *segment,
                         const struct sim_workgroup *group, uint64_t seed);

/* A number below `bound`. */
uint32_t sim_scheduler_draw(struct sim_scheduler *scheduler, uint64_t bound);

/* From 1 up: a long run switches this many times less often, to stay quick. */
uint64_t sim_scheduler_switch_interval(const struct sim_scheduler *scheduler);

/* Counts a step of the holder's, which touches PE `other`, and lets the strategy act on it. */
void sim_scheduler_step(struct sim_scheduler *scheduler, uint32_t pe, uint32_t other);

/* Puts the PE behind all others that have anything to do, until it next runs. */
void sim_scheduler_yield(struct sim_scheduler *scheduler, uint32_t pe);

/* Who should hold the run token now. Draws no number, so it may be asked at any time. */
uint32_t sim_scheduler_choose(const struct sim_scheduler *scheduler,
                              const struct sim_segment *segment, const struct sim_workgroup *group);

/* Gives the run token to a PE, or to nobody, and wakes it. */
void sim_scheduler_hand_to(struct sim_scheduler *scheduler, const struct sim_segment *segment,
                           const struct sim_workgroup *group, uint32_t pe);

#endif
