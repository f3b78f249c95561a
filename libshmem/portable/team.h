/* The table of teams, and what a team's or a context's handle means. */
#ifndef LIBSHMEM_PORTABLE_TEAM_H
#define LIBSHMEM_PORTABLE_TEAM_H

#include "libshmem/portable/control.h"

/* A team or an active set, as one of its members sees it. */
struct osh_group {
    struct sim_set set;
    int rank;
    int extent;        /* size times stride, which the chip is slow to work out */
    port_offset words; /* of its struct osh_sync_words */
};

struct osh_team_entry {
    struct osh_group group;
    osh_team handle; /* SIM_HANDLE_INVALID if the slot is free */
    int contexts;
};

/*
 * A team has the same slot on all its members. Slot 0 stays empty, and stands for no team. The
 * teams that a program makes are apart, and weak, so that one that makes none does not link them.
 */
enum {
    OSH_FIRST_MADE_SLOT = SIM_TEAM_SHARED + 1
};
extern struct osh_team_entry osh_predefined_teams[OSH_FIRST_MADE_SLOT];
extern struct osh_team_entry osh_made_teams[] __attribute__((weak));
int osh_made_team_member(size_t slot, int rank) __attribute__((weak));
void osh_forget_made_teams(void) __attribute__((weak));

/*
 * One past the highest slot ever claimed: looking further would cost page faults. It is not weak,
 * so split.c's use of it is what links made_teams.c.
 */
extern size_t osh_team_slots_used;

_Static_assert(PORT_TEAMS <= 1 << SIM_HANDLE_SLOT_BITS, "a handle holds its slot");

static inline size_t osh_handle_slot(uintptr_t handle)
{
    return handle & (PORT_TEAMS - 1);
}

/* osh_init does this, but on a bare machine it waits until a team is used, as many never are. */
void osh_describe_predefined_teams(void);

static inline const struct osh_team_entry *osh_slot_entry(size_t slot)
{
    if (slot < OSH_FIRST_MADE_SLOT)
        return &osh_predefined_teams[slot];
    return osh_made_teams ? &osh_made_teams[slot - OSH_FIRST_MADE_SLOT] : osh_predefined_teams;
}

/* The empty entry if the handle is not that of a live team. */
static inline const struct osh_team_entry *osh_team_look_up(osh_team team)
{
    const struct osh_team_entry *const entry = osh_slot_entry(osh_handle_slot(team));
    return entry->handle == team ? entry : osh_predefined_teams;
}

/* Likewise, for a call that needs the team for more than its event. */
static inline const struct osh_team_entry *osh_team_find(osh_team team)
{
    if (PORT_BARE && osh_predefined_teams[SIM_TEAM_WORLD].handle == SIM_HANDLE_INVALID)
        osh_describe_predefined_teams();
    return osh_team_look_up(team);
}

static inline const struct osh_group *osh_world(void)
{
    return PORT_BARE ? &osh_team_find(SIM_TEAM_WORLD)->group
                     : &osh_predefined_teams[SIM_TEAM_WORLD].group;
}

/* The world PE that `pe` means on a context. */
static inline int osh_ctx_target(osh_ctx ctx, int pe)
{
    const size_t slot = osh_handle_slot(ctx);
    if (slot == SIM_TEAM_SHARED && !port_shares_memory())
        return port_my_pe();
    return __builtin_expect(slot < OSH_FIRST_MADE_SLOT, 1) ? pe : osh_made_team_member(slot, pe);
}

static inline struct sim_event osh_ctx_event(enum sim_event_kind kind, osh_ctx ctx)
{
    const struct osh_team_entry *const entry = osh_slot_entry(osh_handle_slot(ctx));
    return (struct sim_event){
        .kind = kind, .ctx = ctx, .team = entry->handle, .set = entry->group.set};
}

static inline struct sim_event osh_lock_event(enum sim_event_kind kind, const volatile void *lock,
                                              int home)
{
    struct sim_event event = osh_ctx_event(kind, SIM_CTX_DEFAULT);
    event.flags = sizeof(uint32_t);
    event.pe = home;
    event.dest = (const void *)lock;
    event.count = 1;
    return event;
}

static inline struct sim_event osh_team_event(enum sim_event_kind kind, osh_team team)
{
    const struct osh_group *const group = &osh_team_look_up(team)->group;
    return (struct sim_event){
        .kind = kind, .team = team, .set = group->set, .set_key = group->words};
}

static inline struct sim_event osh_world_event(enum sim_event_kind kind)
{
    return osh_team_event(kind, SIM_TEAM_WORLD);
}

/* For a call that does nothing between its begin and its end. */
static inline void osh_emit(struct sim_event event)
{
    port_begin(&event);
    port_end(&event, 0);
}

/* For a local question. */
static inline void osh_query(void)
{
    if (port_observes_queries())
        osh_emit((struct sim_event){.kind = SIM_EVENT_QUERY});
}

/* A handle for `slot` that no earlier team or context had. */
uintptr_t osh_new_handle(size_t slot);

/* Null if the handle is not that of a live team. */
const struct osh_group *osh_team_group(osh_team team);

/* The rank of a world PE in a set, or -1. */
int osh_set_rank(const struct sim_set *set, int pe);

#endif
