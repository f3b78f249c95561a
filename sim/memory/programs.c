#include "sim/memory/programs.h"

#include "sim/memory/globals.h"
#include "sim/pe/finding.h"
#include "sim/pe/hooks.h"
#include "sim/util/atomic.h"

static bool mixed;

struct sim_tool sim_programs_tool;

static bool runs_another(int pe)
{
    return pe >= 0 && pe < sim_self.pes && sim_core_of(pe)->program != sim_self.core->program;
}

bool sim_programs_share(const void *address, int pe)
{
    return !mixed || !runs_another(pe) || !sim_globals_contain(address);
}

static void check_on_member(const struct sim_event *event, const char *argument,
                            const void *address, int rank)
{
    if (rank < 0 || rank >= event->set.size)
        return;
    const int pe = sim_set_member(&event->set, rank);
    if (!sim_programs_share(address, pe))
        sim_refuse(SIM_FINDING_ADDRESS,
                   "%s is %s, a global or static variable, but PE %d runs another executable\n"
                   "  between different executables only the heap is symmetric: use shmem_malloc",
                   argument, sim_say_variable(address, 1).text, pe);
}

static void check_on_all(const struct sim_event *event, const char *argument, const void *address)
{
    if (!sim_globals_contain(address))
        return;
    for (int rank = 0; rank < event->set.size && rank < sim_self.pes; rank++)
        check_on_member(event, argument, address, rank);
}

static void begin(const struct sim_event *event)
{
    const bool has_data = event->count > 0;
    switch (event->kind) {
    case SIM_EVENT_PUT:
        check_on_member(event, "dest", has_data ? event->dest : NULL, event->pe);
        check_on_member(event, "sig_addr", event->signal, event->pe);
        break;
    case SIM_EVENT_GET:
        check_on_member(event, "source", has_data ? event->source : NULL, event->pe);
        break;
    case SIM_EVENT_ATOMIC:
        check_on_member(event, "dest", event->dest, event->pe);
        break;
    case SIM_EVENT_SET_LOCK:
    case SIM_EVENT_TEST_LOCK:
    case SIM_EVENT_CLEAR_LOCK:
        if (event->flags & SIM_PLACED)
            check_on_member(event, "lock", event->dest, event->pe);
        else
            check_on_all(event, "lock", event->dest);
        break;
    case SIM_EVENT_BARRIER:
    case SIM_EVENT_SYNC:
    case SIM_EVENT_BROADCAST:
    case SIM_EVENT_COLLECT:
    case SIM_EVENT_FCOLLECT:
    case SIM_EVENT_ALLTOALL:
    case SIM_EVENT_REDUCE:
        check_on_all(event, "dest",
                     has_data || event->kind == SIM_EVENT_COLLECT ? event->dest : NULL);
        check_on_all(event, "source", has_data ? event->source : NULL);
        check_on_all(event, "pSync", event->psync);
        break;
    default:
        break;
    }
}

/* The flag alone does not tell: a wrapper may run one program on every PE, and then another. */
static void compare_after_init(const struct sim_event *event)
{
    (void)event;
    for (int pe = 0; sim_load(&sim_self.cores[0].programs_differ) && pe < sim_self.pes && !mixed;
         pe++)
        mixed = runs_another(pe);
    sim_programs_tool =
        (struct sim_tool){.begin = mixed ? begin : NULL, .needs_every_event = mixed};
    sim_self_derive();
}

void sim_programs_announce(void)
{
    if (sim_self.pes == 1 || mixed)
        return;
    struct sim_core *const first = &sim_self.cores[0];
    const sim_u64 own = sim_self.core->program = sim_globals_fingerprint();
    sim_u64 earliest = 0;
    if (!__atomic_compare_exchange_n(&first->first_program, &earliest, own, false, __ATOMIC_SEQ_CST,
                                     __ATOMIC_SEQ_CST) &&
        earliest != own)
        sim_store(&first->programs_differ, 1);
    sim_programs_tool.end = compare_after_init;
}
