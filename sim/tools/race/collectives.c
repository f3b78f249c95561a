/* Collective calls, over a team or an active set. */
#include <string.h>

#include "sim/memory/address.h"
#include "sim/pe/report.h"
#include "sim/tools/race/context.h"
#include "sim/tools/race/events.h"
#include "sim/tools/race/memory.h"
#include "sim/tools/race/race.h"
#include "sim/tools/race/shadow.h"
#include "sim/util/atomic.h"

/*
 * The join of the clocks that one set's members had on entering a call. Calls alternate between two
 * halves: nobody can begin a third while a member is still in the first.
 */
struct group {
    race_ref next;
    struct sim_set set;
    uint64_t key, arrivals;
    uint64_t counts[2]; /* the sums of the members' */
    race_ref clocks[2];
};

/* The call that this thread is in. */
static SIM_THREAD_LOCAL struct group *group;
static SIM_THREAD_LOCAL size_t half;

static struct group *group_of(const struct sim_set *set, uint64_t key)
{
    race_hold(set->start);
    race_ref *link = &race_pe(set->start)->groups;
    for (struct group *known; *link; link = &known->next) {
        known = race_at(*link);
        if (known->key == key && memcmp(&known->set, set, sizeof *set) == 0)
            return known;
    }
    *link = sim_race_reserve(sizeof(struct group));
    struct group *const added = race_at(*link);
    added->set = *set;
    added->key = key;
    return added;
}

/* -1 if this PE is no member, or the set does not lie within the job. */
static int rank_in(const struct sim_set *set)
{
    const int64_t last = set->start + (int64_t)(set->size - 1) * set->stride;
    if (set->size <= 0 || set->stride == 0 || set->start < 0 || set->start >= sim_self.pes ||
        last < 0 || last >= sim_self.pes)
        return -1;
    const int distance = sim_self.pe - set->start, rank = distance / set->stride;
    return distance % set->stride == 0 && rank >= 0 && rank < set->size ? rank : -1;
}

static bool synchronizes(const struct sim_event *event)
{
    switch (event->kind) {
    case SIM_EVENT_INIT:
        return event->open_inits == 0;
    case SIM_EVENT_FINALIZE:
        return event->open_inits > 0;
    case SIM_EVENT_ALLOCATE:
        return event->allocation.count > 0 && event->allocation.size > 0;
    case SIM_EVENT_FREE:
        return event->dest != NULL;
    case SIM_EVENT_TEAM_DESTROY:
        return event->team > SIM_TEAM_SHARED;
    case SIM_EVENT_BROADCAST:
        return event->pe >= 0 && event->pe < event->set.size;
    case SIM_EVENT_ALLTOALL:
        return event->count == 0 || (event->dest_stride > 0 && event->source_stride > 0);
    default:
        return true;
    }
}

static bool is_a_barrier(enum sim_event_kind kind)
{
    return kind == SIM_EVENT_BARRIER || kind == SIM_EVENT_FINALIZE || kind == SIM_EVENT_ALLOCATE ||
           kind == SIM_EVENT_REALLOCATE || kind == SIM_EVENT_FREE;
}

/* At both ends of the call: another member may come after the first, and leave before the last. */
static void touch_buffers(const struct sim_event *event, size_t collected)
{
    const size_t size = sim_element_size(event->flags), members = (size_t)event->set.size;
    struct race_span source = race_span(event->source, size_multiply(event->count, size));
    struct race_span dest = race_span(event->dest, source.bytes);
    if (event->kind == SIM_EVENT_BROADCAST && rank_in(&event->set) != event->pe) {
        source.bytes = 0;
    } else if (event->kind == SIM_EVENT_BROADCAST) {
        if (event->team == SIM_HANDLE_INVALID || event->dest == event->source)
            dest.bytes = 0;
    } else if (event->kind == SIM_EVENT_COLLECT) {
        dest.bytes = size_multiply(collected, size);
    } else if (event->kind == SIM_EVENT_FCOLLECT) {
        dest.bytes = size_multiply(source.bytes, members);
    } else if (event->kind == SIM_EVENT_ALLTOALL) {
        const size_t count = size_multiply(event->count, members);
        source = sim_race_strided(event->source, size, 1, count, event->source_stride);
        dest = sim_race_strided(event->dest, size, 1, count, event->dest_stride);
    } else if (event->kind != SIM_EVENT_REDUCE) {
        return;
    }
    sim_race_touch(source, RACE_READS, race_site_of_this_call());
    sim_race_touch(dest, RACE_WRITES, race_site_of_this_call());
}

/* Each member is recorded as using only the next one's pSync: enough to find any early reuse. */
static void use_psync(const struct sim_event *event, int rank)
{
    const int next = sim_set_member(&event->set, (rank + 1) % event->set.size);
    const race_ref use =
        sim_race_issue(SIM_CTX_DEFAULT, next, race_site_of_this_call(), RACE_AT_ONCE, false);
    sim_race_reach(race_span(event->psync, sizeof(int)), RACE_PSYNC, use);
    sim_race_drop(use);
}

static void retire(const void *address)
{
    struct sim_block block;
    if (sim_blocks_find(address, &block) && block.address == (uintptr_t)address)
        sim_race_shadow_retire(sim_offset_of(address), block.bytes, race_site_of_this_call());
}

void sim_race_refuse_mixed_job(int plain_pe)
{
    sim_fail(SIM_EXIT_FAILURE,
             "PE %d runs a program built with --race, and PE %d one built without", sim_self.pe,
             plain_pe);
}

static void require_everyone_instrumented(void)
{
    for (int pe = 0; pe < sim_self.pes; pe++)
        if (race_pe(pe)->last_time == 0)
            sim_race_refuse_mixed_job(pe);
}

void sim_race_collective_begins(const struct sim_event *event)
{
    const int rank = rank_in(&event->set);
    group = NULL;
    if (rank >= 0 && event->kind == SIM_EVENT_FINALIZE && event->open_inits == 0)
        sim_race_publish_final_clock();
    if (rank < 0 || !synchronizes(event))
        return;
    if (is_a_barrier(event->kind))
        sim_race_quiet(SIM_CTX_DEFAULT);
    if (event->kind == SIM_EVENT_TEAM_DESTROY)
        sim_race_destroy_contexts_of(event->team);
    /* A broadcast need not wait for anyone but its root. */
    const bool awaited = event->kind != SIM_EVENT_BROADCAST || rank == event->pe;
    if (event->psync && awaited)
        use_psync(event, rank);
    touch_buffers(event, 0);

    group = group_of(&event->set, event->set_key);
    const uint64_t arrival = group->arrivals++, members = (uint64_t)event->set.size;
    half = arrival / members % 2;
    group->counts[half] = (arrival % members ? group->counts[half] : 0) + event->count;
    if (awaited)
        sim_race_tell(&group->clocks[half]);
    sim_race_tick();
}

void sim_race_collective_ends(const struct sim_event *event)
{
    if (event->kind == SIM_EVENT_FINALIZE && event->open_inits == 0)
        sim_race_learn_from_job();
    if (!group)
        return;
    if (event->kind == SIM_EVENT_INIT)
        require_everyone_instrumented();
    sim_race_learn_all(sim_load(&group->clocks[half]),
                       event->kind == SIM_EVENT_SYNC ? RACE_BY_SYNC : RACE_BY_COLLECTIVE);
    touch_buffers(event, group->counts[half]);
    if (event->kind == SIM_EVENT_FREE)
        retire(event->dest);
    for (size_t i = 0; event->kind == SIM_EVENT_TEAM_SPLIT && i < event->split.team_count; i++)
        sim_race_note_team(event->split.teams[i], event->team);
}

static race_ref *job_clock(void)
{
    race_hold(0);
    return &sim_race_area.header->job_clock;
}

void sim_race_publish_final_clock(void)
{
    sim_race_destroy_contexts_of(SIM_HANDLE_INVALID);
    sim_race_tell_job();
}

void sim_race_tell_job(void)
{
    sim_race_tell(job_clock());
    sim_race_tick();
}

void sim_race_learn_from_job(void)
{
    sim_race_learn_all(*job_clock(), RACE_BY_COLLECTIVE);
}
