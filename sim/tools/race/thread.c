#include "sim/tools/race/thread.h"

#include <stdlib.h>

#include "sim/pe/call.h"
#include "sim/pe/report.h"
#include "sim/pe/self.h"
#include "sim/tools/race/clock.h"
#include "sim/util/atomic.h"
#include "sim/util/size.h"

/* The main thread's epoch is its time. Any other's is a 1, its slot, and a shorter time. */
enum {
    MAIN_TIME_BITS = RACE_EPOCH_BITS - 1,
    TIME_BITS = MAIN_TIME_BITS - RACE_SLOT_BITS,
    LAST_TIME = (1 << TIME_BITS) - 1,
    WORN_TIME = LAST_TIME - (1 << 20), /* a thread then moves on to another slot */
    OBJECT_BITS = 14,
};

struct race_thread sim_race_main, *sim_race_self;
uint64_t *sim_race_clock;

static SIM_THREAD_LOCAL struct race_thread *own;

/* By a hash of the address. Objects that share a clock can hide a race, but cannot invent one. */
static race_ref *objects;

uint32_t sim_race_thread_count(void)
{
    return (uint32_t)sim_self.pes + sim_load(&sim_race_area.header->more_threads);
}

uint32_t sim_race_most_threads(void)
{
    return (uint32_t)size_min((size_t)sim_self.pes * RACE_SLOTS, RACE_THREADS);
}

struct race_epoch sim_race_epoch_of(int pe, uint64_t stamp)
{
    const uint64_t epoch = race_epoch_bits(stamp);
    if (!(epoch >> MAIN_TIME_BITS))
        return (struct race_epoch){(race_thread_id)pe, epoch};
    return (struct race_epoch){race_pe(pe)->threads[(epoch >> TIME_BITS) % RACE_SLOTS],
                               epoch & LAST_TIME};
}

void sim_race_thread_publish_epoch(void)
{
    const struct race_thread *const self = sim_race_self;
    uint64_t epoch = race_now();
    if (epoch >> (self->slot ? TIME_BITS : MAIN_TIME_BITS))
        sim_fail(SIM_EXIT_FAILURE, "PE %d has made more calls than --race can count", sim_self.pe);
    if (self->slot)
        epoch |= (uint64_t)(RACE_SLOTS | self->slot) << TIME_BITS;
    else
        sim_race_link->time = epoch;
    if (self->local)
        __atomic_store_n(&self->local->epoch, epoch, __ATOMIC_RELAXED);
}

static void add_clock(struct race_thread *thread)
{
    thread->clock = sim_race_private(sim_race_most_threads(), sizeof *thread->clock);
    thread->channels = sim_race_private(sim_race_most_threads(), sizeof *thread->channels);
    sim_race_area.header->owners[thread->id] =
        (struct race_owner){(uint16_t)sim_self.pe, thread->slot};
}

static void add_recent(struct race_thread *thread)
{
    if (!thread->recent)
        thread->recent = sim_race_private((size_t)2 * RACE_RECENT_WORDS, sizeof *thread->recent);
    if (thread->local)
        thread->local->recent = thread->recent;
}

void sim_race_thread_start(struct race_thread *thread)
{
    static struct race_local without_hooks;
    own = thread;
    race_act_as(thread);
    struct race_local *const local = sim_race_is_old() ? &without_hooks : sim_race_link->local();
    if (!local->frames) {
        local->frames = sim_race_allocated(malloc(RACE_FRAMES * sizeof *local->frames));
        local->runs = sim_race_private(RACE_RUNS, sizeof *local->runs);
    }
    local->frames[0] = (struct race_frame){.stack = UINTPTR_MAX};
    local->recent = thread->recent;
    thread->local = local;
    if (thread->slot)
        race_note_free(sim_race_link); /* its stack may have been another's */
    sim_race_tick();
}

void sim_race_thread_start_main(uint64_t time)
{
    sim_race_main = (struct race_thread){
        .id = (race_thread_id)sim_self.pe, .is_live = true, .handle = pthread_self()};
    add_clock(&sim_race_main);
    sim_race_main.clock[sim_self.pe] = time;
    sim_race_thread_start(&sim_race_main);
}

/* Null if there is no room for another. */
static struct race_thread *new_slot(void)
{
    struct race_pe *const pe = race_pe(sim_self.pe);
    uint32_t *const count = &sim_race_area.header->more_threads, before;
    do {
        before = sim_load(count);
        if (pe->last_slot == RACE_SLOTS - 1 ||
            (uint32_t)sim_self.pes + before == sim_race_most_threads())
            return NULL;
    } while (!sim_replace(count, before, before + 1));
    struct race_thread *const thread = sim_race_private(1, sizeof *thread);
    thread->id = (race_thread_id)((uint32_t)sim_self.pes + before);
    thread->slot = (uint16_t)++pe->last_slot;
    pe->threads[thread->slot] = thread->id;
    add_clock(thread);
    add_recent(thread);
    add_recent(&sim_race_main);
    thread->next = sim_race_main.next;
    sim_race_main.next = thread;
    return thread;
}

/* When all are taken, one whose thread was never joined will do: that can only hide a race. */
static struct race_thread *take_slot(void)
{
    struct race_thread *unjoined = NULL;
    for (struct race_thread *thread = sim_race_main.next; thread; thread = thread->next) {
        const uint64_t time = thread->clock[thread->id];
        if (thread->is_live || time >= WORN_TIME)
            continue;
        if (time - 1 <= sim_race_clock[thread->id]) /* its last release ticked */
            return thread;
        unjoined = thread;
    }
    struct race_thread *const added = new_slot();
    if (!added && !unjoined)
        sim_fail(SIM_EXIT_FAILURE,
                 "--race can follow %d threads of a PE at once, and %d in all: PE %d starts more",
                 RACE_SLOTS, RACE_THREADS, sim_self.pe);
    return added ? added : unjoined;
}

/* Orders all that `from` has done so far before the present of `to`. */
static void hand_over(struct race_thread *from, struct race_thread *to)
{
    struct race_thread *const self = sim_race_self;
    race_act_as(to);
    for (uint32_t id = 0, count = sim_race_thread_count(); id < count; id++)
        sim_race_learn((race_thread_id)id, from->clock[id], RACE_BY_THREAD);
    race_act_as(from);
    sim_race_tick();
    race_act_as(self);
}

struct race_thread *sim_race_thread_spawn(void)
{
    struct race_thread *const thread = take_slot();
    thread->is_live = true;
    hand_over(sim_race_self, thread);
    return thread;
}

void sim_race_thread_follow_all(void)
{
    for (struct race_thread *other = &sim_race_main; other; other = other->next)
        if (other != sim_race_self)
            hand_over(other, sim_race_self);
}

static void vacate(struct race_thread *thread)
{
    thread->is_live = false;
    thread->local = NULL;
}

void sim_race_thread_finish(struct race_thread *unstarted)
{
    if (unstarted) {
        vacate(unstarted);
        return;
    }
    free(own->local->frames);
    free(own->local->runs);
    *own->local = (struct race_local){0};
    vacate(own);
    own = NULL;
}

struct race_thread *sim_race_thread_find(void)
{
    if (!own) {
        race_act_as(&sim_race_main);
        sim_race_thread_start(sim_race_thread_spawn());
        sim_race_thread_follow_all();
    } else if (own->slot && own->clock[own->id] >= WORN_TIME) {
        race_act_as(own);
        struct race_thread *const successor = sim_race_thread_spawn();
        vacate(own);
        sim_race_thread_start(successor);
    }
    return own;
}

void sim_race_thread_end_runs(void)
{
    if (own && own->local->open_runs)
        own->local->end_runs();
}

bool sim_race_thread_is_main(void)
{
    return own == &sim_race_main;
}

static race_ref *clock_of(const void *object)
{
    if (!objects)
        objects = sim_race_private((size_t)1 << OBJECT_BITS, sizeof *objects);
    return &objects[(uintptr_t)object * UINT64_C(0x9e3779b97f4a7c15) >> (64 - OBJECT_BITS)];
}

void sim_race_thread_release(const void *object)
{
    sim_race_tell(clock_of(object));
    sim_race_tick();
}

void sim_race_thread_acquire(const void *object)
{
    sim_race_learn_all(*clock_of(object), RACE_BY_THREAD);
}
