/* The table of teams, and what a team's or a context's handle means. */
#ifndef CORE_TEAM_H
#define CORE_TEAM_H

#include "libshmem/core/control.h"

/* A team or an active set, as one of its members sees it. */
struct core_group {
    struct sim_set set;
    int rank;
    port_offset words; /* of its struct core_sync_words */
};

struct core_team_entry {
    struct core_group group;
    core_team handle; /* SIM_HANDLE_INVALID if the slot is free */
    int contexts;
};

/*
 * A team has the same slot on all its members. Slot 0 stays empty, and stands for no team. The
 * teams that a program makes are apart, and weak, so that one that makes none does not link them.
 */
enum {
    CORE_FIRST_MADE_SLOT = SIM_TEAM_SHARED + 1
};
extern struct core_team_entry core_predefined_teams[CORE_FIRST_MADE_SLOT];
extern struct core_team_entry core_made_teams[] __attribute__((weak));
int core_made_team_member(size_t slot, int rank) __attribute__((weak));
void core_forget_made_teams(void) __attribute__((weak));

_Static_assert(PORT_TEAMS <= 1 << SIM_HANDLE_SLOT_BITS, "a handle holds its slot");

static inline size_t core_handle_slot(uintptr_t handle)
{
    return handle & (PORT_TEAMS - 1);
}

static inline const struct core_group *core_world(void)
{
    return &core_predefined_teams[SIM_TEAM_WORLD].group;
}

static inline const struct core_team_entry *core_slot_entry(size_t slot)
{
    if (slot < CORE_FIRST_MADE_SLOT)
        return &core_predefined_teams[slot];
    return core_made_teams ? &core_made_teams[slot - CORE_FIRST_MADE_SLOT] : core_predefined_teams;
}

/* The empty entry if the handle is not that of a live team. */
static inline const struct core_team_entry *core_team_find(core_team team)
{
    const struct core_team_entry *const entry = core_slot_entry(core_handle_slot(team));
    return entry->handle == team ? entry : core_predefined_teams;
}

/* The world PE that `pe` means on a context. */
static inline int core_ctx_target(core_ctx ctx, int pe)
{
    const size_t slot = core_handle_slot(ctx);
    return __builtin_expect(slot < CORE_FIRST_MADE_SLOT, 1) ? pe : core_made_team_member(slot, pe);
}

static inline struct sim_event core_ctx_event(enum sim_event_kind kind, core_ctx ctx)
{
    const struct core_team_entry *const entry = core_slot_entry(core_handle_slot(ctx));
    return (struct sim_event){
        .kind = kind, .ctx = ctx, .team = entry->handle, .set = entry->group.set};
}

static inline struct sim_event core_lock_event(enum sim_event_kind kind, const volatile void *lock,
                                               int home)
{
    struct sim_event event = core_ctx_event(kind, SIM_CTX_DEFAULT);
    event.how = sizeof(uint32_t);
    event.pe = home;
    event.dest = (const void *)lock;
    event.count = 1;
    return event;
}

static inline struct sim_event core_team_event(enum sim_event_kind kind, core_team team)
{
    const struct core_group *const group = &core_team_find(team)->group;
    return (struct sim_event){
        .kind = kind, .team = team, .set = group->set, .set_key = group->words};
}

static inline struct sim_event core_world_event(enum sim_event_kind kind)
{
    return core_team_event(kind, SIM_TEAM_WORLD);
}

/* For a call that does nothing between its begin and its end. */
static inline void core_emit(struct sim_event event)
{
    port_begin(&event);
    port_end(&event, 0);
}

/* For a local question. */
static inline void core_query(void)
{
    if (port_observes_queries())
        core_emit((struct sim_event){.kind = SIM_EVENT_QUERY});
}

/* A handle for `slot` that no earlier team or context had. */
uintptr_t core_new_handle(size_t slot);

/* The rank of a world PE in a set, or -1. */
int core_set_rank(const struct sim_set *set, int pe);

#endif
