/* The checks as a tool: which of them each kind of call gets. */
#include "sim/tools/check/check.h"

#include "sim/memory/symbols.h"
#include "sim/pe/hooks.h"
#include "sim/pe/journal.h"

const void *check_finalized_at;

static _Noreturn void refuse_uninitialized(void)
{
    if (check_finalized_at)
        sim_refuse(SIM_FINDING_INITIALIZATION, "it is called after shmem_finalize at %s",
                   sim_say_site(check_finalized_at).text);
    sim_refuse(SIM_FINDING_INITIALIZATION, "it is called before shmem_init");
}

static void check_allocation(const struct sim_event *event)
{
    if (event->allocation.count == 0 || event->allocation.size == 0)
        return;
    const size_t alignment = event->allocation.alignment;
    if (alignment != 0 && !size_is_power_of_two(alignment))
        sim_misuse("alignment is %zu, which is not a power of two", alignment);
    check_agreement_begin(event);
}

static void check_release(const struct sim_event *event)
{
    if (!event->dest)
        return;
    check_block_start(event->dest);
    check_agreement_begin(event);
}

static void begin(const struct sim_event *event)
{
    if (sim_self.life == SIM_LIFE_ATTACHED && event->kind != SIM_EVENT_INIT &&
        event->kind != SIM_EVENT_GLOBAL_EXIT)
        refuse_uninitialized();
    if (sim_event_is_collective(event->kind))
        sim_journal_collective();
    check_thread_begin(event);

    switch (event->kind) {
    case SIM_EVENT_INIT:
    case SIM_EVENT_QUERY:
    case SIM_EVENT_GLOBAL_EXIT:
        break;
    case SIM_EVENT_FINALIZE:
        if (event->open_inits > 0)
            check_agreement_begin(event);
        break;
    case SIM_EVENT_ALLOCATE:
        check_allocation(event);
        break;
    case SIM_EVENT_REALLOCATE:
    case SIM_EVENT_FREE:
        check_release(event);
        break;
    case SIM_EVENT_POINTER:
    case SIM_EVENT_TEAM_QUERY:
    case SIM_EVENT_CTX_CREATE:
        check_team(event);
        break;
    case SIM_EVENT_TEAM_SPLIT:
        check_team(event);
        check_agreement_begin(event);
        break;
    case SIM_EVENT_TEAM_DESTROY:
        check_team_destroy(event);
        check_agreement_begin(event);
        break;
    case SIM_EVENT_CTX_QUERY:
    case SIM_EVENT_FENCE:
        check_context(event);
        break;
    case SIM_EVENT_CTX_DESTROY:
        check_context_destroy(event);
        break;
    case SIM_EVENT_QUIET:
        check_quiet(event);
        break;
    case SIM_EVENT_PUT:
    case SIM_EVENT_GET:
        check_transfer(event);
        break;
    case SIM_EVENT_ATOMIC:
        check_atomic(event);
        break;
    case SIM_EVENT_WAIT:
        check_wait(event);
        break;
    case SIM_EVENT_SET_LOCK:
    case SIM_EVENT_TEST_LOCK:
    case SIM_EVENT_CLEAR_LOCK:
        check_lock(event);
        break;
    case SIM_EVENT_BARRIER:
    case SIM_EVENT_SYNC:
    case SIM_EVENT_BROADCAST:
    case SIM_EVENT_COLLECT:
    case SIM_EVENT_FCOLLECT:
    case SIM_EVENT_ALLTOALL:
    case SIM_EVENT_REDUCE:
        check_collective(event);
        check_agreement_begin(event);
        break;
    }
}

static void end(const struct sim_event *event)
{
    if (sim_event_is_collective(event->kind))
        check_agreement_end();
    check_note_psync(event);
    check_thread_end(event);
    if (event->kind == SIM_EVENT_CTX_CREATE)
        check_note_context(event);
    if (event->kind == SIM_EVENT_FINALIZE && event->open_inits == 0) {
        check_finalized_at = sim_call_site();
        check_note_finalize();
    }
}

static void before_forks(void)
{
    struct sim_span *variables;
    if (sim_self.checked)
        sim_symbols_read(&variables);
}

static bool start(void)
{
    return sim_self.checked;
}

const struct sim_tool sim_check_tool = {
    .before_forks = before_forks, .start = start, .begin = begin, .end = end};
