/* Making and destroying teams. */
#include "libshmem/portable/reduce.h"
#include "sim/util/size.h"

enum {
    MADE_TEAMS = PORT_TEAMS - OSH_FIRST_MADE_SLOT,
    CLAIMED = 1 << SIM_HANDLE_SLOT_BITS /* as a handle, it is of no team: its slot is 0 */
};

static struct osh_team_entry *made_team(size_t slot)
{
    return &osh_made_teams[slot - OSH_FIRST_MADE_SLOT];
}

static port_offset words_of(size_t slot)
{
    static struct osh_sync_words words[MADE_TEAMS];
    return port_control_offset(words, size_round_up(sizeof osh_control, sizeof(uint64_t))) +
           (slot - OSH_FIRST_MADE_SLOT) * sizeof *words;
}

static void keep_larger(void *restrict into, const void *restrict from, size_t bytes)
{
    uint32_t *const larger = into;
    const uint32_t *const other = from;
    for (size_t i = 0; i < bytes / sizeof *larger; i++)
        larger[i] = other[i] > larger[i] ? other[i] : larger[i];
}

static uint32_t largest_offer(const struct osh_group *parent, uint32_t offer)
{
    const port_offset at = parent->words + offsetof(struct osh_sync_words, value);
    volatile uint32_t *const own = port_own(at);
    *own = offer;
    osh_reduce_in(parent, &(struct osh_fold){keep_larger, at, at, sizeof offer},
                  sizeof offer | SIM_UNSIGNED | SIM_MAX);
    return *own;
}

/*
 * Two threads' splits that stepped alike over each other's claims could chase each other through
 * the whole table, so each parent takes steps of its own, from 1 to 8.
 */
static uint32_t step_over(uint32_t slot, const struct osh_group *parent)
{
    if (!PORT_THREADS || made_team(slot)->handle != CLAIMED)
        return 1;
    return 1 + ((uint32_t)parent->words * slot * UINT32_C(0x9e3779b9) >> 29);
}

/* PORT_TEAMS or more if none is free. Claiming keeps it from a split in another thread. */
static uint32_t claim_slot_from(uint32_t slot, const struct osh_group *parent)
{
    port_lock_tables();
    while (slot < PORT_TEAMS && made_team(slot)->handle != SIM_HANDLE_INVALID)
        slot += step_over(slot, parent);
    if (slot < PORT_TEAMS) {
        made_team(slot)->handle = CLAIMED;
        osh_team_slots_used = size_max(osh_team_slots_used, slot + 1);
    }
    port_unlock_tables();
    return slot;
}

static void free_slot(size_t slot)
{
    port_lock_tables();
    if (slot < PORT_TEAMS)
        *made_team(slot) = (struct osh_team_entry){0};
    port_unlock_tables();
}

/* A slot that is free on every new member, claimed on each; or PORT_TEAMS or more. */
static uint32_t agree_on_slot(const struct osh_group *parent, bool member)
{
    uint32_t candidate = OSH_FIRST_MADE_SLOT;
    while (candidate < PORT_TEAMS) {
        const uint32_t own = member ? claim_slot_from(candidate, parent) : candidate;
        const uint32_t largest = largest_offer(parent, own);
        if (largest == candidate)
            break;
        if (member)
            free_slot(own);
        candidate = largest;
    }
    return candidate;
}

/* `within` counts in the parent. Disjoint teams may be made at once, and share the slot. */
static bool make_team(const struct osh_group *parent, struct sim_set within, int contexts,
                      osh_team *team)
{
    const int rank = osh_set_rank(&within, parent->rank);
    const uint32_t slot = agree_on_slot(parent, rank >= 0);
    if (slot < PORT_TEAMS && rank >= 0) {
        const struct sim_set set = {sim_set_member(&parent->set, within.start),
                                    within.size > 1 ? within.stride * parent->set.stride : 1,
                                    within.size};
        *team = osh_new_handle(slot);
        port_lock_tables();
        *made_team(slot) =
            (struct osh_team_entry){.group = {set, rank, set.size * set.stride, words_of(slot)},
                                    .handle = *team,
                                    .contexts = contexts};
        port_unlock_tables();
    }
    return slot < PORT_TEAMS;
}

static bool triplet_fits(int start, int stride, int size, int parent_size)
{
    if (start < 0 || start >= parent_size || size < 1 || size > parent_size)
        return false;
    if (size == 1)
        return true;
    if (stride == 0 || stride <= -parent_size || stride >= parent_size)
        return false;
    const int last = start + (size - 1) * stride;
    return last >= 0 && last < parent_size;
}

/* A refused split still synchronizes, so that the checks see one that only some PEs refuse. */
static bool refuse(const struct osh_group *parent)
{
    if (parent->set.size > 0)
        osh_group_sync(parent);
    return false;
}

int osh_team_split(osh_team parent, int start, int stride, int size, int contexts, osh_team *team)
{
    const struct osh_group *const group = &osh_team_find(parent)->group;
    struct sim_event event = osh_team_event(SIM_EVENT_TEAM_SPLIT, parent);
    event.split.triplet = (struct sim_set){start, stride, size};
    event.split.teams = team;
    event.split.team_count = 1;
    *team = SIM_HANDLE_INVALID;
    port_begin(&event);
    const struct sim_set within = {start, size == 1 ? 1 : stride, size};
    const bool made = triplet_fits(start, stride, size, group->set.size)
                          ? make_team(group, within, contexts, team)
                          : refuse(group);
    port_end(&event, !made);
    return !made;
}

static bool make_row_and_column(const struct osh_group *parent, int xrange, const int contexts[2],
                                osh_team teams[2])
{
    const int size = parent->set.size, width = xrange < size ? xrange : size;
    const int x = parent->rank % width, row_start = parent->rank - x;
    const struct sim_set row = {row_start, 1, size - row_start < width ? size - row_start : width};
    const struct sim_set column = {x, width, (size - x + width - 1) / width};
    if (!make_team(parent, row, contexts[0], &teams[0]))
        return false;
    if (make_team(parent, column, contexts[1], &teams[1]))
        return true;
    free_slot(osh_handle_slot(teams[0]));
    teams[0] = SIM_HANDLE_INVALID;
    return false;
}

int osh_team_split_2d(osh_team parent, int xrange, const int contexts[2], osh_team teams[2])
{
    const struct osh_group *const group = &osh_team_find(parent)->group;
    struct sim_event event = osh_team_event(SIM_EVENT_TEAM_SPLIT, parent);
    event.split.xrange = xrange;
    event.split.teams = teams;
    event.split.team_count = 2;
    teams[0] = teams[1] = SIM_HANDLE_INVALID;
    port_begin(&event);
    const bool made = xrange > 0 && group->set.size > 0
                          ? make_row_and_column(group, xrange, contexts, teams)
                          : refuse(group);
    port_end(&event, !made);
    return !made;
}

void osh_team_destroy(osh_team team)
{
    const struct osh_team_entry *const entry = osh_team_find(team);
    struct sim_event event = osh_team_event(SIM_EVENT_TEAM_DESTROY, team);
    port_begin(&event);
    if (osh_handle_slot(entry->handle) >= OSH_FIRST_MADE_SLOT) {
        osh_group_sync(&entry->group); /* which drains its contexts' writes too */
        free_slot(osh_handle_slot(team));
    }
    port_end(&event, 0);
}
