#include "sim/meeting.h"

#include "sim/bell.h"
#include "sim/report.h"
#include "sim/wait.h"

static bool is_for(const struct sim_meeting *meeting, const struct sim_set *set, uint64_t key)
{
    return meeting->key == key && meeting->set.stride == set->stride &&
           meeting->set.size == set->size;
}

static struct sim_meeting *add_entry(struct sim_core *host)
{
    const uint32_t index = sim_add(&sim_self.segment.header->meetings_used, 1);
    if (index >= SIM_MEETINGS)
        sim_fail(SIM_EXIT_FAILURE, "more than %d groups are in collectives at once", SIM_MEETINGS);
    struct sim_meeting *const meeting = &sim_self.segment.meetings[index];
    meeting->next = host->first_meeting;
    host->first_meeting = index + 1;
    return meeting;
}

static struct sim_meeting *find_entry(struct sim_core *host, const struct sim_set *set,
                                      uint64_t key)
{
    struct sim_meeting *vacant = NULL;
    for (uint32_t link = host->first_meeting; link != 0;) {
        struct sim_meeting *const meeting = &sim_self.segment.meetings[link - 1];
        if (is_for(meeting, set, key))
            return meeting;
        if (sim_load(&meeting->users) == 0)
            vacant = meeting;
        link = meeting->next;
    }
    if (!vacant)
        vacant = add_entry(host);
    vacant->key = key;
    vacant->set = *set;
    return vacant;
}

struct sim_meeting *sim_meeting_join(const struct sim_set *set, uint64_t key)
{
    if (key == SIM_WORLD_KEY)
        return &sim_self.cores[0].world;
    struct sim_core *const host = sim_core_of(set->start);
    sim_wait_for_lock(&host->meetings_lock);
    struct sim_meeting *const meeting = find_entry(host, set, key);
    sim_add(&meeting->users, 1);
    sim_store(&host->meetings_lock, 0);
    return meeting;
}

void sim_meeting_leave(struct sim_meeting *meeting)
{
    if (meeting != &sim_self.cores[0].world)
        sim_add(&meeting->users, (uint32_t)-1);
}

struct expectation {
    const uint32_t *word;
    uint32_t value;
};

static bool reached(void *argument)
{
    const struct expectation *const expected = argument;
    return sim_load(expected->word) == expected->value;
}

static void await(const uint32_t *word, uint32_t value, struct sim_bell *bell)
{
    struct expectation expected = {word, value};
    sim_wait(&(struct sim_wait){
        .kind = SIM_WAIT_MEETING, .ready = reached, .argument = &expected, .bell = bell});
}

static void release(struct sim_meeting *meeting)
{
    sim_store(&meeting->arrived, 0);
    sim_add(&meeting->generation, 1);
    sim_bell_ring(&meeting->dismissed);
}

static void arrive(struct sim_meeting *meeting, int members, bool stay)
{
    const uint32_t next = sim_load(&meeting->generation) + 1;
    if (sim_add(&meeting->arrived, 1) + 1 == (uint32_t)members)
        release(meeting);
    else if (stay)
        await(&meeting->generation, next, &meeting->dismissed);
}

static bool needs_nobody(const struct sim_set *set)
{
    return set->size <= 1 || sim_self.ending;
}

void sim_meet(const struct sim_set *set, uint64_t key)
{
    if (needs_nobody(set))
        return;
    struct sim_meeting *const meeting = sim_meeting_join(set, key);
    arrive(meeting, set->size, true);
    sim_meeting_leave(meeting);
}

void sim_gather(const struct sim_set *set, uint64_t key, int rank)
{
    if (needs_nobody(set))
        return;
    struct sim_meeting *const meeting = sim_meeting_join(set, key);
    const uint32_t guests = (uint32_t)set->size - 1;
    if (rank == 0) {
        await(&meeting->arrived, guests, &meeting->gathered);
    } else {
        const uint32_t next = sim_load(&meeting->generation) + 1;
        if (sim_add(&meeting->arrived, 1) + 1 == guests)
            sim_bell_ring(&meeting->gathered);
        await(&meeting->generation, next, &meeting->dismissed);
    }
    sim_meeting_leave(meeting);
}

void sim_dismiss(const struct sim_set *set, uint64_t key)
{
    if (needs_nobody(set))
        return;
    struct sim_meeting *const meeting = sim_meeting_join(set, key);
    release(meeting);
    sim_meeting_leave(meeting);
}

void sim_meeting_farewell(void)
{
    if (!sim_self.ending)
        arrive(&sim_self.cores[0].farewell, sim_self.pes, true);
}

void sim_meeting_leave_main(void)
{
    arrive(&sim_self.cores[0].farewell, sim_self.pes, false);
}
