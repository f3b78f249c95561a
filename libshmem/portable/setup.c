/* Starting and ending the library, and asking about it. */
#include "libshmem/portable/group.h"

static unsigned open_inits;
static int thread_level;

static void forget_teams(void)
{
    if (!PORT_BARE) {
        osh_predefined_teams[SIM_TEAM_WORLD].handle = SIM_HANDLE_INVALID;
        osh_predefined_teams[SIM_TEAM_SHARED].handle = SIM_HANDLE_INVALID;
    }
    if (osh_forget_made_teams)
        osh_forget_made_teams();
}

/* Every level costs the same, so a port with threads gives whichever is asked for. */
void osh_init(int requested)
{
    if (open_inits == 0 && !PORT_BARE) {
        osh_describe_predefined_teams();
        thread_level = SIM_THREAD_SINGLE;
    }
    struct sim_event event = osh_world_event(SIM_EVENT_INIT);
    event.open_inits = open_inits;
    port_begin(&event);
    if (PORT_THREADS && requested > thread_level)
        thread_level = requested < SIM_THREAD_MULTIPLE ? requested : SIM_THREAD_MULTIPLE;
    if (open_inits++ == 0) {
        port_start();
        osh_world_sync(); /* after this, every PE's memory can be written */
        port_all_started(osh_world_sync);
    }
    port_end(&event, (uintptr_t)osh_thread_level());
}

void osh_init_once(void)
{
    if (open_inits == 0)
        osh_init(SIM_THREAD_SINGLE);
}

void osh_finalize(void)
{
    struct sim_event event = osh_world_event(SIM_EVENT_FINALIZE);
    event.open_inits = open_inits ? open_inits - 1 : 0;
    port_begin(&event);
    const unsigned open = open_inits;
    if (open > 0) {
        osh_complete(SIM_CTX_DEFAULT);
        if (open > 1 || !port_finalize_barrier())
            osh_world_sync();
        if (open == 1) {
            forget_teams();
            port_stop();
        }
        open_inits = open - 1;
    }
    port_end(&event, 0);
}

bool osh_initialized(void)
{
    return open_inits > 0;
}

void osh_global_exit(int status)
{
    const struct sim_event event = {.kind = SIM_EVENT_GLOBAL_EXIT};
    port_begin(&event);
    port_exit_all(status);
}

/* The specification allows this question at any time. */
int osh_thread_level(void)
{
    return PORT_THREADS ? thread_level : SIM_THREAD_SINGLE;
}

int osh_my_pe(void)
{
    osh_query();
    return port_my_pe();
}

int osh_pe_count(void)
{
    osh_query();
    return port_pe_count();
}

bool osh_pe_accessible(int pe)
{
    osh_query();
    return pe >= 0 && pe < port_pe_count();
}

bool osh_address_accessible(const void *address, int pe)
{
    return osh_pe_accessible(pe) && port_is_symmetric(address, pe);
}

void *osh_pointer(osh_team team, const void *address, int pe)
{
    const struct sim_set *const set = &osh_team_find(team)->group.set;
    struct sim_event event = osh_team_event(SIM_EVENT_POINTER, team);
    event.dest = address;
    event.pe = pe;
    port_begin(&event);
    void *pointer = NULL;
    if (pe >= 0 && pe < set->size) {
        const int target = sim_set_member(set, pe);
        pointer = port_pointer(address, target);
        osh_mark_exposed(target);
    }
    port_end(&event, (uintptr_t)pointer);
    return pointer;
}
