/*
 * The scheduler's state under --seed. An *actor* is a thread of a PE or of a host program. Only the
 * actor that holds the run token runs, and every choice comes from one stream of random numbers
 * that only the holder draws from, so a seed gives one run. Time is counted in the chip's cycles,
 * and passes only as actors take steps.
 *
 * Lives in the segment's SIM_AREA_SCHEDULE. All but `holder` and the notes are guarded by `lock`.
 */
#ifndef SIM_SEGMENT_SCHEDULER_H
#define SIM_SEGMENT_SCHEDULER_H

#include "sim/segment/grid.h"

#define SIM_SCHEDULER_NOBODY UINT32_MAX
#define SIM_SCHEDULER_HOST (UINT32_MAX - 1) /* as a process; any other is its core's slot */
#define SIM_SCHEDULER_ANY (UINT32_MAX - 2)

/* See sim/token/signals.h. Debuggers pass it on silently, and by default it is ignored. */
#define SIM_TOKEN_SIGNAL SIGURG

enum {
    SIM_SCHEDULER_WHY_BYTES = 112,
    SIM_SCHEDULER_THREADS = 8192, /* in the whole job, beyond each process's first */
    SIM_SCHEDULER_POLL_POINTS = 256,
};

enum sim_actor_state {
    SIM_ACTOR_NONE,
    SIM_ACTOR_LOADED, /* it is ready once its core's start gate opens */
    SIM_ACTOR_READY,
    SIM_ACTOR_BLOCKED,     /* in a wait, whose condition only it can test */
    SIM_ACTOR_ASLEEP,      /* until its deadline, or until its own process makes it ready */
    SIM_ACTOR_UNSCHEDULED, /* it stayed outside the library too long, and runs without the token */
};

struct sim_actor {
    uint32_t state; /* enum sim_actor_state */
    uint32_t process;
    uint32_t priority;    /* the ready actor with the highest runs */
    uint32_t is_starting; /* a core of the chip that has yet to reach another, and goes first */
    sim_u64 yielded_at;   /* if not 0, its place in the queue of actors that have yielded */
    sim_u64 time;         /* its own clock, which may be ahead of `now` */
    sim_u64 deadline;     /* when it has something to do, whatever the others do; 0 for never */

    /* While it polls. */
    sim_u64 changes_seen;
    uint32_t polls; /* since the last change */
    uint32_t is_polling;

    /* While it is blocked. */
    sim_u64 eventcount_at;
    sim_u64 looked_at;    /* the step at which its condition was last false */
    uint32_t epoch;       /* of that eventcount, when it blocked */
    uint32_t has_pending; /* it has operations to deliver */
};

/* An instruction in a loop that polls, for every process that runs this program. */
struct sim_poll_point {
    sim_u64 program, address;
    uint32_t code;   /* the instruction's first byte */
    uint32_t counts; /* the loop has a counter, and so might end by itself */
};

enum sim_strategy {
    SIM_STRATEGY_PCT,  /* fixed priorities, lowered at a few steps (Burckhardt et al., 2010) */
    SIM_STRATEGY_POS,  /* new priorities for the actors that a step involves (Yuan et al., 2018) */
    SIM_STRATEGY_WALK, /* now and then, any other actor */
    SIM_STRATEGIES
};

struct sim_scheduler {
    uint32_t lock;
    uint32_t holder;                  /* an actor, or SIM_SCHEDULER_NOBODY */
    uint32_t used;                    /* no actor from this one on has ever existed */
    struct sim_eventcount host_token; /* what sim_core.run_token is to a core */

    /* Notes for the user. */
    uint32_t joined; /* some process has taken the token: the program uses the library */
    uint32_t stalls; /* how often something has run out of turn */
    char why_unordered[SIM_SCHEDULER_WHY_BYTES]; /* of the first time */

    uint32_t strategy; /* enum sim_strategy */
    uint32_t depth;    /* PCT: lowerings before the horizon doubles */
    uint32_t lowerings;
    uint32_t slice;          /* an actor yields after this many steps, in case it polls */
    uint32_t early_delivery; /* one step in this many delivers early; 0 for none */
    sim_u64 random, steps, yields, horizon, next_lowering;

    sim_u64 now;     /* no actor that can run is behind this; 0 until the scheduler has started */
    sim_u64 changes; /* steps that may have ended somebody's polling */
    sim_u64 polls;   /* since the last of those */

    uint32_t poll_point_count;
    uint32_t vain_traces; /* that were made longer, and found no loop */
    struct sim_poll_point poll_points[SIM_SCHEDULER_POLL_POINTS];

    /* The cores' first threads, row by row; then a host's; then all other threads. */
    struct sim_actor actors[];
};

static inline uint32_t sim_actor_of_core(const struct sim_header *header, uint32_t slot)
{
    return sim_slot_row(header, slot) * header->cols + sim_slot_col(header, slot);
}

static inline uint32_t sim_actor_of_host(const struct sim_header *header)
{
    return header->rows * header->cols;
}

static inline uint32_t sim_scheduler_capacity(uint32_t cores)
{
    return cores + 1 + SIM_SCHEDULER_THREADS;
}

static inline size_t sim_scheduler_bytes(uint32_t cores)
{
    return sizeof(struct sim_scheduler) + sim_scheduler_capacity(cores) * sizeof(struct sim_actor);
}

/* Picks the strategy, for this many cores at work. The area is zero, and has no actor yet. */
void sim_scheduler_start(struct sim_scheduler *scheduler, const struct sim_header *header,
                         uint32_t cores, uint64_t seed);

/* Makes an actor exist. Draws no number. */
void sim_scheduler_add(struct sim_scheduler *scheduler, uint32_t actor, uint32_t process,
                       enum sim_actor_state state);

/* Adds a ready thread, and returns its actor; SIM_SCHEDULER_NOBODY if there are too many. */
uint32_t sim_scheduler_add_thread(struct sim_scheduler *scheduler, const struct sim_header *header,
                                  uint32_t process);

/* Removes the actors of a process that has ended, and passes the token on if it is now free. */
void sim_scheduler_retire(struct sim_scheduler *scheduler, const struct sim_segment *segment,
                          uint32_t process);

/* A number below `bound`. */
uint32_t sim_scheduler_draw(struct sim_scheduler *scheduler, uint64_t bound);

/* From 1 up: a long run switches this many times less often, to stay quick. */
uint64_t sim_scheduler_switch_interval(const struct sim_scheduler *scheduler);

/*
 * Counts a step of the holder's, which touches actor `other`, and lets the strategy act on it.
 * Returns whether to choose again who runs, which a long run does at few of its steps.
 */
bool sim_scheduler_step(struct sim_scheduler *scheduler, uint32_t actor, uint32_t other);

/* Puts the actor behind all others that have anything to do, until it next runs. */
void sim_scheduler_yield(struct sim_scheduler *scheduler, uint32_t actor);

/* The same for one that has looked for something, and not found it. */
void sim_scheduler_poll(struct sim_scheduler *scheduler, uint32_t actor);

/* A core is about to reach another for the first time. Those that have not yet done so go first. */
void sim_scheduler_end_start(struct sim_scheduler *scheduler, uint32_t actor);

/* A change that each poller must see before the clock moves on: hosts count on that of a write. */
void sim_scheduler_rouse_pollers(struct sim_scheduler *scheduler);

/* The holder has done something that another actor may be polling for. */
static inline void sim_scheduler_note_change(struct sim_scheduler *scheduler)
{
    scheduler->changes++;
    scheduler->steps++; /* so that blocked actors look again */
    scheduler->polls = 0;
}

/* Moves `now` up to the slowest actor that can run, or if none can, to the first deadline. */
void sim_scheduler_advance(struct sim_scheduler *scheduler, const struct sim_segment *segment);

/* Who of that process, or of SIM_SCHEDULER_ANY, should run now. Draws no number. */
uint32_t sim_scheduler_choose(const struct sim_scheduler *scheduler,
                              const struct sim_segment *segment, uint32_t process);

/* What a process's actors sleep on while they wait for the token. Null for no such process. */
struct sim_eventcount *sim_scheduler_eventcount(struct sim_scheduler *scheduler,
                                                const struct sim_segment *segment,
                                                uint32_t process);

#endif
