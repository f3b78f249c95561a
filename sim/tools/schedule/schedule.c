/* --seed in a core: library calls are where PEs switch, and remote writes take effect late. */
#include <unistd.h>

#include "sim/sync/wait.h"
#include "sim/sync/wait_record.h"
#include "sim/tools/schedule/pending.h"
#include "sim/tools/schedule/run_token.h"
#include "sim/tools/schedule/watchdog.h"
#include "sim/util/atomic.h"

enum {
    UNSCHEDULED_REACTION_US = 200,
    IDLE_CALLS = 16, /* this many in a row that move nothing may be a loop that polls a variable */
};

static SIM_THREAD_LOCAL bool is_main_thread;
static bool idled;
static uint32_t steps, idle_calls;
static bool pointed_at[SIM_MAX_PES]; /* by shmem_ptr */

static bool start(void)
{
    if (!(sim_self.assignment->options & SIM_OPTION_SEED))
        return false;
    is_main_thread = true;
    sim_token_open();
    sim_watchdog_start();
    sim_token_take();
    sim_store(&sim_scheduler->joined, 1);
    sim_watchdog_leave_library();
    return true;
}

/* False once PEs run freely; nothing is then left pending. */
static bool is_scheduled(void)
{
    if (is_main_thread && !sim_token_is_abandoned())
        return true;
    if (!sim_token_is_abandoned()) {
        sim_watchdog_warn("calls the library from a second thread");
        sim_token_abandon();
    }
    sim_pending_deliver_all(true);
    return false;
}

/* The daemon passes the token on, when it has seen how the process ends. */
static void stop(void)
{
    if (is_scheduled()) {
        sim_watchdog_enter_library();
        sim_token_take();
    }
    sim_pending_deliver_all(false);
}

/* Whether others may run between this delivery and the next: more likely if few are left. */
static bool deserves_a_step(void)
{
    const size_t left = sim_pending_count();
    const uint64_t odds = (left < 8 ? 1 : left / 2) * sim_scheduler_switch_interval(sim_scheduler);
    return odds == 1 || sim_scheduler_draw(sim_scheduler, odds) == 0;
}

/* Delivers up to the next step, at which others may run. False if there was nothing to deliver. */
static bool deliver_some(struct sim_pending_filter filter)
{
    int last = -1;
    for (int pe; (pe = sim_pending_deliver_one(filter)) >= 0;) {
        last = pe;
        if (deserves_a_step())
            break;
    }
    if (last < 0)
        return false;
    if (sim_load(&sim_scheduler->slots[last].state) == SIM_SLOT_UNSCHEDULED)
        usleep(UNSCHEDULED_REACTION_US);
    sim_token_step(last, sim_scheduler_draw(sim_scheduler, 2));
    return true;
}

static void deliver(struct sim_pending_filter filter)
{
    while (is_scheduled() && deliver_some(filter))
        continue;
}

static int target_of(const struct sim_event *event, int pe)
{
    return pe >= 0 && pe < event->set.size && event->set.size <= sim_self.pes && !event->psync
               ? sim_set_member(&event->set, pe)
               : sim_self.pe;
}

/* A loop such as `while (!flag) { shmem_quiet(); sched_yield(); }` is slow to use up a slice. */
static bool only_marks_time(enum sim_event_kind kind)
{
    const bool moves_nothing = kind == SIM_EVENT_QUERY || kind == SIM_EVENT_TEAM_QUERY ||
                               kind == SIM_EVENT_POINTER || kind == SIM_EVENT_FENCE ||
                               kind == SIM_EVENT_QUIET;
    idle_calls = moves_nothing ? idle_calls + 1 : 0;
    return moves_nothing &&
           idle_calls % (IDLE_CALLS * sim_scheduler_switch_interval(sim_scheduler)) == 0;
}

static void step(const struct sim_event *event)
{
    const bool may_poll =
        only_marks_time(event->kind) || idled || ++steps % sim_scheduler->slice == 0;
    idled = false;
    if (may_poll || (sim_scheduler->early_delivery &&
                     sim_scheduler_draw(sim_scheduler, sim_scheduler->early_delivery) == 0))
        deliver_some(SIM_PENDING_ALL);
    while (sim_pending_is_full() && deliver_some(SIM_PENDING_ALL))
        continue;
    sim_token_step(target_of(event, event->pe), may_poll);
}

static void begin(const struct sim_event *event)
{
    if (!is_scheduled())
        return;
    sim_watchdog_enter_library();
    sim_token_take();
    sim_pending_next_call();
    step(event);
    /* A fetching atomic happens at once, and so after whatever was fenced ahead of it. */
    if (event->kind == SIM_EVENT_ATOMIC && event->fetched && !(event->flags & SIM_NONBLOCKING))
        deliver((struct sim_pending_filter){event->ctx, target_of(event, event->pe), true});
    /* These destroy contexts. */
    if (event->kind == SIM_EVENT_TEAM_DESTROY ||
        (event->kind == SIM_EVENT_FINALIZE && !event->open_inits))
        deliver(SIM_PENDING_ALL);
    is_scheduled();
}

static void end(const struct sim_event *event)
{
    if (!is_scheduled())
        return;
    if (event->kind == SIM_EVENT_POINTER && event->result) {
        /* Earlier fences order the stores through it too. */
        const int target = target_of(event, event->pe);
        pointed_at[target] = true;
        deliver((struct sim_pending_filter){.pe = target, .fenced = true});
    }
    if (event->kind != SIM_EVENT_QUERY)
        sim_token_step(sim_self.pe, false);
    if (is_scheduled())
        sim_watchdog_leave_library();
}

static bool delays(uintptr_t ctx)
{
    return ctx != SIM_CTX_LIBRARY && sim_call.event && is_scheduled();
}

static bool take_access(const struct sim_access *access)
{
    if (!delays(access->ctx))
        return false;
    const bool nonblocking = sim_call.event->flags & SIM_NONBLOCKING;
    if (access->kind == SIM_ACCESS_GET && !nonblocking)
        return false;
    sim_pending_add_transfer(access, nonblocking);
    return true;
}

static bool defer(uintptr_t ctx, int pe, void (*task)(const void *job), const void *job,
                  size_t job_bytes)
{
    if (!delays(ctx))
        return false;
    sim_pending_add_task(ctx, pe, task, job, job_bytes);
    return true;
}

static void quiet(uintptr_t ctx, int pe)
{
    deliver((struct sim_pending_filter){.ctx = ctx, .pe = pe});
}

/* A fence also orders plain stores, which cannot be held back. */
static void fence(uintptr_t ctx)
{
    if (!is_scheduled())
        return;
    sim_pending_fence(ctx);
    for (int pe = 0; pe < sim_self.pes; pe++)
        if (pe == sim_self.pe || pointed_at[pe])
            deliver((struct sim_pending_filter){ctx, pe, true});
}

/* A lock word is free unless PEs run freely, and the watchdog may be the one that waits for it. */
static bool wait_scheduled(const struct sim_wait *wait)
{
    if (!is_main_thread || sim_token_is_abandoned())
        return false;
    sim_wait_watch(wait, true);
    struct sim_wait_record *const record = sim_wait_record_publish(&sim_self.core->run_token);
    bool ready = false;
    while (!ready && is_scheduled()) {
        sim_token_block(wait, sim_pending_count() > 0, record);
        ready = wait->ready(wait->argument);
        if (!ready && is_scheduled() && deliver_some(SIM_PENDING_ALL))
            ready = wait->ready(wait->argument);
    }
    sim_wait_record_withdraw(record);
    return ready;
}

/* Acted on at the next call: this may be the middle of one, where other tools hold locks. */
static bool idle(void)
{
    if (!is_scheduled())
        return false;
    idled = true;
    return true;
}

static void unschedulable(const char *why)
{
    sim_watchdog_warn(why);
    sim_token_abandon();
}

const struct sim_tool sim_schedule_tool = {.start = start,
                                           .stop = stop,
                                           .begin = begin,
                                           .end = end,
                                           .needs_every_event = true,
                                           .needs_one_cpu = true, /* the same on any machine */
                                           .unschedulable = unschedulable,
                                           .access = take_access,
                                           .defer = defer,
                                           .quiet = quiet,
                                           .fence = fence,
                                           .wait = wait_scheduled,
                                           .idle = idle};
