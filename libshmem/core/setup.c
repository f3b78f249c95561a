/* Starting and ending the library, and asking about it. */
#include "libshmem/core/group.h"

struct core_control core_control;
struct core_team_entry core_predefined_teams[CORE_FIRST_MADE_SLOT] = {
    [SIM_TEAM_WORLD].group.set.stride = 1, [SIM_TEAM_SHARED].group.set.stride = 1};

static unsigned open_inits;
static int thread_level;

static void create_world(core_team handle)
{
    struct core_team_entry *const entry = &core_predefined_teams[handle];
    entry->group.set.size = port_pe_count();
    entry->group.rank = port_my_pe();
    entry->group.words =
        core_control_offset() + (handle - SIM_TEAM_WORLD) * sizeof(struct core_sync_words);
    entry->handle = handle;
}

static void forget_teams(void)
{
    core_predefined_teams[SIM_TEAM_WORLD].handle = SIM_HANDLE_INVALID;
    core_predefined_teams[SIM_TEAM_SHARED].handle = SIM_HANDLE_INVALID;
    if (core_forget_made_teams)
        core_forget_made_teams();
}

/* Every level costs the same, so a port with threads gives whichever is asked for. */
int core_init(int requested, int *provided)
{
    if (open_inits == 0) {
        create_world(SIM_TEAM_WORLD);
        create_world(SIM_TEAM_SHARED);
        thread_level = CORE_THREAD_SINGLE;
    }
    struct sim_event event = core_world_event(SIM_EVENT_INIT);
    event.count = open_inits;
    port_begin(&event);
    if (PORT_THREADS && requested > thread_level)
        thread_level = requested < CORE_THREAD_MULTIPLE ? requested : CORE_THREAD_MULTIPLE;
    if (provided)
        *provided = PORT_THREADS ? thread_level : CORE_THREAD_SINGLE;
    if (open_inits++ == 0) {
        port_start();
        core_group_sync(core_world()); /* after this, every PE's memory can be written */
    }
    port_end(&event, 0);
    return 0;
}

void core_init_once(void)
{
    if (open_inits == 0)
        core_init(CORE_THREAD_SINGLE, NULL);
}

void core_finalize(void)
{
    struct sim_event event = core_world_event(SIM_EVENT_FINALIZE);
    event.count = open_inits ? open_inits - 1 : 0;
    port_begin(&event);
    if (open_inits > 0) {
        core_complete(SIM_CTX_DEFAULT);
        if (open_inits > 1 || !port_farewell())
            core_group_sync(core_world());
        if (--open_inits == 0) {
            forget_teams();
            port_stop();
        }
    }
    port_end(&event, 0);
}

bool core_initialized(void)
{
    return open_inits > 0;
}

void core_global_exit(int status)
{
    const struct sim_event event = {.kind = SIM_EVENT_GLOBAL_EXIT};
    port_begin(&event);
    port_exit_all(status);
}

/* The specification allows this question at any time. */
int core_thread_level(void)
{
    return thread_level;
}

int core_my_pe(void)
{
    core_query();
    return port_my_pe();
}

int core_pe_count(void)
{
    core_query();
    return port_pe_count();
}

bool core_pe_accessible(int pe)
{
    core_query();
    return pe >= 0 && pe < port_pe_count();
}

bool core_address_accessible(const void *address, int pe)
{
    return core_pe_accessible(pe) && port_is_symmetric(address);
}

void *core_pointer(core_team team, const void *address, int pe)
{
    const struct sim_set *const set = &core_team_find(team)->group.set;
    struct sim_event event = core_team_event(SIM_EVENT_POINTER, team);
    event.dest = address;
    event.pe = pe;
    port_begin(&event);
    void *pointer = NULL;
    if (pe >= 0 && pe < set->size) {
        const int target = sim_set_member(set, pe);
        pointer = port_pointer(address, target);
        core_mark(target, CORE_EXPOSED);
    }
    port_end(&event, (uintptr_t)pointer);
    return pointer;
}
