#include "sim/segment/scheduler.h"

#include "sim/segment/eventcount.h"
#include "sim/util/size.h"

enum {
    HIGH = 1 << 30, /* drawn priorities lie above this, and those that PCT lowers below */
    BUSY_STEPS = 1 << 12,
    LOOK_ROUNDS = 4,
    POLL_CYCLES = 32,
    LONGEST_POLL = 256, /* the number in a row from which a poll takes no longer */
};

/* SplitMix64. */
uint32_t sim_scheduler_draw(struct sim_scheduler *scheduler, uint64_t bound)
{
    uint64_t mixed = scheduler->random += UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ (mixed >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ (mixed >> 27)) * UINT64_C(0x94d049bb133111eb);
    return (uint32_t)((mixed ^ (mixed >> 31)) % bound);
}

static void draw_priority(struct sim_scheduler *scheduler, uint32_t actor)
{
    scheduler->actors[actor].priority = HIGH + sim_scheduler_draw(scheduler, HIGH);
}

void sim_scheduler_start(struct sim_scheduler *scheduler, const struct sim_header *header,
                         uint32_t cores, uint64_t seed)
{
    static const uint32_t early_delivery[] = {0, 0, 16, 2};
    scheduler->random = seed;
    scheduler->now = 1;
    scheduler->strategy = sim_scheduler_draw(scheduler, SIM_STRATEGIES);
    scheduler->depth = 1 + sim_scheduler_draw(scheduler, 3);
    scheduler->slice = 128U << sim_scheduler_draw(scheduler, 4);
    scheduler->early_delivery = early_delivery[sim_scheduler_draw(
        scheduler, sizeof early_delivery / sizeof *early_delivery)];
    scheduler->horizon = (uint64_t)cores << (2 + sim_scheduler_draw(scheduler, 4));
    scheduler->next_lowering = 1 + sim_scheduler_draw(scheduler, scheduler->horizon);
    for (uint32_t actor = 0; actor <= sim_actor_of_host(header); actor++)
        draw_priority(scheduler, actor);
}

void sim_scheduler_add(struct sim_scheduler *scheduler, uint32_t actor, uint32_t process,
                       enum sim_actor_state state)
{
    scheduler->actors[actor] = (struct sim_actor){.state = state,
                                                  .process = process,
                                                  .priority = scheduler->actors[actor].priority,
                                                  .time = scheduler->now};
    if (scheduler->used <= actor)
        scheduler->used = actor + 1;
}

uint32_t sim_scheduler_add_thread(struct sim_scheduler *scheduler, const struct sim_header *header,
                                  uint32_t process)
{
    const uint32_t host = sim_actor_of_host(header);
    for (uint32_t actor = host + 1; actor < sim_scheduler_capacity(host); actor++)
        if (scheduler->actors[actor].state == SIM_ACTOR_NONE) {
            sim_scheduler_add(scheduler, actor, process, SIM_ACTOR_READY);
            draw_priority(scheduler, actor);
            return actor;
        }
    return SIM_SCHEDULER_NOBODY;
}

/* The daemon comes here too, so `used` is bounded. */
static uint32_t actors_of(const struct sim_scheduler *scheduler, const struct sim_segment *segment)
{
    return (uint32_t)size_min(sim_load(&scheduler->used),
                              sim_scheduler_capacity(sim_actor_of_host(segment->header)));
}

static struct sim_core *core_of(const struct sim_segment *segment, uint32_t process)
{
    const struct sim_header *const header = segment->header;
    return process < header->rows << header->col_bits ? &segment->cores[process] : NULL;
}

struct sim_eventcount *sim_scheduler_eventcount(struct sim_scheduler *scheduler,
                                                const struct sim_segment *segment, uint32_t process)
{
    struct sim_core *const core = core_of(segment, process);
    return core ? &core->run_token : process == SIM_SCHEDULER_HOST ? &scheduler->host_token : NULL;
}

/* PCT needs the run's length, which is not known, so the horizon doubles as the run goes on. */
static void lower_priority(struct sim_scheduler *scheduler, uint32_t actor)
{
    scheduler->actors[actor].priority = sim_scheduler_draw(scheduler, HIGH);
    if (++scheduler->lowerings % scheduler->depth == 0 && scheduler->horizon < UINT32_MAX / 2)
        scheduler->horizon *= 2;
    scheduler->next_lowering =
        scheduler->steps + 1 + sim_scheduler_draw(scheduler, scheduler->horizon);
}

uint64_t sim_scheduler_switch_interval(const struct sim_scheduler *scheduler)
{
    return 1 + scheduler->steps / BUSY_STEPS;
}

bool sim_scheduler_step(struct sim_scheduler *scheduler, uint32_t actor, uint32_t other)
{
    scheduler->steps++;
    const uint64_t interval = sim_scheduler_switch_interval(scheduler);
    if (scheduler->strategy == SIM_STRATEGY_PCT) {
        if (scheduler->steps < scheduler->next_lowering)
            return interval == 1 || sim_scheduler_draw(scheduler, interval) == 0;
        lower_priority(scheduler, actor);
        return true;
    }
    if (sim_scheduler_draw(scheduler, interval) != 0)
        return false;
    draw_priority(scheduler, actor);
    if (scheduler->strategy == SIM_STRATEGY_WALK)
        other = sim_scheduler_draw(scheduler, scheduler->used);
    draw_priority(scheduler, other);
    return true;
}

void sim_scheduler_yield(struct sim_scheduler *scheduler, uint32_t actor)
{
    scheduler->actors[actor].yielded_at = ++scheduler->yields;
}

void sim_scheduler_poll(struct sim_scheduler *scheduler, uint32_t actor)
{
    struct sim_actor *const poller = &scheduler->actors[actor];
    if (poller->changes_seen != scheduler->changes)
        poller->polls = 0;
    poller->changes_seen = scheduler->changes;
    poller->polls += poller->polls < LONGEST_POLL;
    poller->is_polling = true;
    scheduler->polls++;
    sim_scheduler_yield(scheduler, actor);
}

void sim_scheduler_rouse_pollers(struct sim_scheduler *scheduler)
{
    sim_scheduler_note_change(scheduler);
    for (uint32_t i = 0; i < scheduler->used; i++)
        scheduler->actors[i].is_polling = false;
}

/* Some may be polling for their host's word to begin, which on a board all would see at once. */
void sim_scheduler_end_start(struct sim_scheduler *scheduler, uint32_t actor)
{
    scheduler->actors[actor].is_starting = false;
    for (uint32_t i = 0; i < scheduler->used; i++)
        if (scheduler->actors[i].is_starting)
            scheduler->actors[i].yielded_at = 0;
}

static bool is_due(const struct sim_scheduler *scheduler, const struct sim_actor *actor)
{
    return actor->deadline && actor->deadline <= scheduler->now;
}

static bool was_notified(const struct sim_actor *actor, const struct sim_segment *segment)
{
    const struct sim_eventcount *const eventcount =
        sim_segment_eventcount(segment, __atomic_load_n(&actor->eventcount_at, __ATOMIC_RELAXED));
    return eventcount && sim_load(&eventcount->epoch) != actor->epoch;
}

static bool is_started(const struct sim_actor *actor, const struct sim_segment *segment)
{
    const struct sim_core *const core = core_of(segment, sim_load(&actor->process));
    return core && sim_load(&core->gate);
}

/* Whether it is known to have something to do. */
static bool is_awake(const struct sim_scheduler *scheduler, const struct sim_actor *actor,
                     const struct sim_segment *segment)
{
    switch (actor->state) {
    case SIM_ACTOR_LOADED:
        return is_started(actor, segment);
    case SIM_ACTOR_READY:
        return true;
    case SIM_ACTOR_BLOCKED:
        return is_due(scheduler, actor) || was_notified(actor, segment);
    case SIM_ACTOR_ASLEEP:
        return is_due(scheduler, actor);
    default:
        return false;
    }
}

/* A blocked actor also runs to deliver its operations, or to test for a store that told nobody. */
static bool must_look(const struct sim_scheduler *scheduler, const struct sim_actor *actor)
{
    return actor->state == SIM_ACTOR_BLOCKED &&
           (actor->has_pending || actor->looked_at != scheduler->steps);
}

/*
 * While nothing changes, each poll stands for more time than the last: about 90 of them make a
 * second. So a host can sleep while its cores poll, and nobody waits for all of their turns.
 */
static uint64_t end_of_poll(const struct sim_scheduler *scheduler, const struct sim_actor *actor)
{
    const uint64_t polls = actor->changes_seen == scheduler->changes ? actor->polls : 0;
    const uint64_t end = actor->time + POLL_CYCLES * polls * polls * polls;
    return actor->deadline && actor->deadline < end ? actor->deadline : end;
}

static void lower(uint64_t *least, uint64_t value)
{
    *least = value < *least ? value : *least;
}

void sim_scheduler_advance(struct sim_scheduler *scheduler, const struct sim_segment *segment)
{
    uint64_t worker = UINT64_MAX, poller = UINT64_MAX, deadline = UINT64_MAX;
    bool any_looks = false;
    for (uint32_t i = 0, count = actors_of(scheduler, segment); i < count; i++) {
        const struct sim_actor *const actor = &scheduler->actors[i];
        const bool looks = must_look(scheduler, actor);
        if (actor->state == SIM_ACTOR_READY && actor->is_polling)
            lower(&poller, end_of_poll(scheduler, actor));
        else if (is_awake(scheduler, actor, segment) || (looks && actor->has_pending))
            lower(&worker, actor->time);
        else if (actor->state != SIM_ACTOR_NONE && actor->deadline)
            lower(&deadline, actor->deadline);
        any_looks = any_looks || looks;
    }
    uint64_t now = worker;
    if (now == UINT64_MAX)
        now = poller != UINT64_MAX || any_looks ? poller : deadline;
    if (now != UINT64_MAX && deadline < now)
        now = deadline;
    if (now != UINT64_MAX && now > scheduler->now)
        scheduler->now = now;
}

/*
 * Higher runs first; 0 has nothing to do. Those that have yielded go last, in turn. In a long run
 * so do most that are woken: at once, they would often only reach their next wait. And those that
 * would only look fall back by up to a few rounds, as a look seldom finds anything.
 */
static uint64_t urgency_of(const struct sim_scheduler *scheduler, const struct sim_actor *actor,
                           bool awake)
{
    const uint64_t first = UINT64_C(1) << 63, queued = first - 1 - actor->yielded_at,
                   interval = sim_scheduler_switch_interval(scheduler);
    if (!awake && !must_look(scheduler, actor))
        return 0;
    if (!awake && !actor->has_pending)
        return queued - scheduler->used * size_min(interval - 1, LOOK_ROUNDS);
    if (!awake || (actor->state == SIM_ACTOR_READY && actor->yielded_at) ||
        (actor->state == SIM_ACTOR_BLOCKED && !is_due(scheduler, actor) &&
         actor->yielded_at % interval != 0))
        return queued;
    return first + ((uint64_t)(actor->is_starting != 0) << 32) + actor->priority;
}

uint32_t sim_scheduler_choose(const struct sim_scheduler *scheduler,
                              const struct sim_segment *segment, uint32_t process)
{
    uint32_t chosen = SIM_SCHEDULER_NOBODY, deliverer = SIM_SCHEDULER_NOBODY;
    uint64_t best = 0, best_deliverer = 0;
    bool all_only_look = true;
    for (uint32_t i = 0, count = actors_of(scheduler, segment); i < count; i++) {
        const struct sim_actor *const actor = &scheduler->actors[i];
        if (process != SIM_SCHEDULER_ANY && process != actor->process)
            continue;
        const bool awake = is_awake(scheduler, actor, segment);
        const uint64_t urgency = urgency_of(scheduler, actor, awake);
        if (urgency > best) {
            best = urgency;
            chosen = i;
        }
        if (urgency > best_deliverer && actor->has_pending) {
            best_deliverer = urgency;
            deliverer = i;
        }
        all_only_look = all_only_look && !awake;
    }
    /* A look is seldom worth its switch while something is still to be delivered. */
    return all_only_look && best_deliverer ? deliverer : chosen;
}

void sim_scheduler_retire(struct sim_scheduler *scheduler, const struct sim_segment *segment,
                          uint32_t process)
{
    const uint32_t holder = sim_load(&scheduler->holder), count = actors_of(scheduler, segment);
    bool existed = false;
    for (uint32_t i = 0; i < count; i++)
        if (scheduler->actors[i].process == process && scheduler->actors[i].state) {
            scheduler->actors[i].state = SIM_ACTOR_NONE;
            existed = true;
        }
    if (!existed)
        return;
    sim_scheduler_note_change(scheduler);
    if (holder < count && scheduler->actors[holder].state != SIM_ACTOR_NONE)
        return;
    sim_scheduler_advance(scheduler, segment);
    const uint32_t next = sim_scheduler_choose(scheduler, segment, SIM_SCHEDULER_ANY);
    __atomic_store_n(&scheduler->holder, next, __ATOMIC_SEQ_CST);
    struct sim_eventcount *const eventcount =
        next == SIM_SCHEDULER_NOBODY
            ? NULL
            : sim_scheduler_eventcount(scheduler, segment,
                                       sim_load(&scheduler->actors[next].process));
    if (eventcount)
        sim_eventcount_wake_all(eventcount);
}
