/* --seed in a PE: library calls are where threads switch, and remote writes take effect late. */
#include <errno.h>
#include <stdlib.h>

#include "sim/pe/report.h"
#include "sim/sync/wait.h"
#include "sim/sync/wait_record.h"
#include "sim/token/poll_points.h"
#include "sim/tools/schedule/delivery.h"
#include "sim/util/atomic.h"

enum {
    CALL_CYCLES = 600, /* what a call is taken to last, beside a sleep */
    IDLE_CALLS = 16, /* this many in a row that move nothing may be a loop that polls a variable */
};

/* The exact map's library has no poll points, and its own stand-ins for the C library. */
#pragma weak sim_token_find_libc
#pragma weak sim_poll_points_start
#pragma weak sim_poll_points_adopt

static SIM_THREAD_LOCAL bool idled;
static SIM_THREAD_LOCAL uint32_t steps, idle_calls;
static bool pointed_at[SIM_MAX_PES]; /* by shmem_ptr */

static bool has_pending(void)
{
    return sim_pending_count() > 0;
}

static void deliver_some(void)
{
    sim_delivery_some(SIM_PENDING_ALL);
}

static void deliver_all(void)
{
    sim_pending_deliver_all(true);
}

static bool is_ending(void)
{
    return sim_self.ending || sim_load(&sim_self.core->abort_reason) != SIM_ABORT_NONE;
}

static bool start(void)
{
    if (!(sim_self.assignment->options & SIM_OPTION_SEED))
        return false;
    const struct sim_token_client client = {.segment = &sim_self.segment,
                                            .process = sim_self.slot,
                                            .pe = sim_self.pe,
                                            .program = sim_self.core->program,
                                            .library_thread = &sim_self.core->library_thread,
                                            .has_pending = has_pending,
                                            .deliver_some = deliver_some,
                                            .deliver_all = deliver_all,
                                            .is_ending = is_ending,
                                            .resumed = sim_poll_points_adopt};
    const bool is_held = !sim_load(&sim_self.core->gate); /* until its host starts it */
    if (!sim_token_open(&client, is_held))
        sim_fail(SIM_EXIT_FAILURE, "cannot take turns under --seed: %s", strerror(errno));
    if (is_held) {
        sim_store(&sim_self.core->state, SIM_CORE_LOADED);
        sim_self_notify();
    }
    if (sim_poll_points_start)
        sim_poll_points_start();
    sim_token_enter();
    sim_token_leave();
    return true;
}

/* False for a thread that takes no turns; nothing is then left pending. */
static bool enter(void)
{
    if (!sim_token_enter()) {
        deliver_all();
        return false;
    }
    if (sim_schedule_core.settle)
        sim_schedule_core.settle();
    return true;
}

/* The daemon passes the token on, when it has seen how the process ends. */
static void stop(void)
{
    if (sim_schedule_core.finish)
        sim_schedule_core.finish();
    const bool has_turn = sim_token_enter();
    sim_pending_deliver_all(false);
    if (has_turn)
        sim_token_leave();
}

static int target_of(const struct sim_event *event, int pe)
{
    return pe >= 0 && pe < event->set.size && event->set.size <= sim_self.pes && !event->psync
               ? sim_set_member(&event->set, pe)
               : sim_self.pe;
}

static bool is_query(enum sim_event_kind kind)
{
    return kind == SIM_EVENT_QUERY || kind == SIM_EVENT_TEAM_QUERY || kind == SIM_EVENT_POINTER;
}

static bool moves_nothing(enum sim_event_kind kind)
{
    return is_query(kind) || kind == SIM_EVENT_FENCE || kind == SIM_EVENT_QUIET;
}

/* A put counts when it is delivered. */
static bool may_only_look(const struct sim_event *event)
{
    const sim_flags operation = event->flags & SIM_OP_MASK;
    if (event->kind == SIM_EVENT_ATOMIC)
        return operation == SIM_FETCH || operation == SIM_COMPARE_SWAP;
    return moves_nothing(event->kind) || event->kind == SIM_EVENT_PUT ||
           event->kind == SIM_EVENT_GET || event->kind == SIM_EVENT_WAIT ||
           event->kind == SIM_EVENT_TEST_LOCK;
}

/* A loop such as `while (!flag) shmem_quiet();` is slow to use up a slice. */
static bool only_marks_time(enum sim_event_kind kind)
{
    idle_calls = moves_nothing(kind) ? idle_calls + 1 : 0;
    return idle_calls > 0 &&
           idle_calls % (IDLE_CALLS * sim_scheduler_switch_interval(sim_scheduler)) == 0;
}

static void step(const struct sim_event *event)
{
    const bool polls = only_marks_time(event->kind) || idled;
    const bool yields = ++steps % sim_scheduler->slice == 0;
    idled = false;
    sim_token_actor()->time += CALL_CYCLES;
    sim_token_end_start();
    if (!may_only_look(event))
        sim_scheduler_note_change(sim_scheduler);
    sim_delivery_step(target_of(event, event->pe), polls    ? SIM_STEP_POLL
                                                   : yields ? SIM_STEP_YIELD
                                                            : SIM_STEP_ON);
}

/* The specification has every call that orders anything order the program's own stores too. */
static void complete_stores(const struct sim_event *event)
{
    if (event->kind == SIM_EVENT_ATOMIC && event->fetched)
        sim_delivery_complete(SIM_PENDING_STORES(target_of(event, event->pe)));
    else if (event->kind != SIM_EVENT_ATOMIC && event->kind != SIM_EVENT_PUT &&
             event->kind != SIM_EVENT_GET && event->kind != SIM_EVENT_WAIT &&
             !is_query(event->kind))
        sim_delivery_complete(SIM_PENDING_STORES(-1));
}

static void begin(const struct sim_event *event)
{
    if (!enter())
        return;
    step(event);
    if (sim_schedule_core.settle)
        complete_stores(event);
    sim_pending_next_call();
    /* A fetching atomic happens at once, and so after whatever was fenced ahead of it. */
    if (event->kind == SIM_EVENT_ATOMIC && event->fetched && !(event->flags & SIM_NONBLOCKING))
        sim_delivery_complete(
            (struct sim_pending_filter){event->ctx, target_of(event, event->pe), true});
    if (event->kind == SIM_EVENT_INIT)
        atexit(sim_token_begin_exit);
    /* These destroy contexts. */
    if (event->kind == SIM_EVENT_TEAM_DESTROY ||
        (event->kind == SIM_EVENT_FINALIZE && !event->open_inits))
        sim_delivery_complete(SIM_PENDING_ALL);
    if (event->kind == SIM_EVENT_GLOBAL_EXIT) /* it never ends, but its exit handlers run */
        sim_token_leave();
}

static void end(const struct sim_event *event)
{
    if (!sim_token_has_turn())
        return;
    if (event->kind == SIM_EVENT_POINTER && event->result) {
        /* Earlier fences order the stores through it too. */
        const int target = target_of(event, event->pe);
        pointed_at[target] = true;
        sim_delivery_complete((struct sim_pending_filter){.pe = target, .fenced = true});
    }
    if (event->kind != SIM_EVENT_QUERY)
        sim_token_step(SIM_SCHEDULER_NOBODY, SIM_STEP_ON);
    sim_token_leave();
}

static bool delays(uintptr_t ctx)
{
    return ctx != SIM_CTX_LIBRARY && sim_call.event && sim_token_has_turn();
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
    if (sim_token_has_turn())
        sim_delivery_complete((struct sim_pending_filter){.ctx = ctx, .pe = pe});
}

/* A fence also orders plain stores, which in the wide map cannot be held back. */
static void fence(uintptr_t ctx)
{
    if (!sim_token_has_turn())
        return;
    sim_pending_fence(ctx);
    for (int pe = 0; pe < sim_self.pes; pe++)
        if (pe == sim_self.pe || pointed_at[pe])
            sim_delivery_complete((struct sim_pending_filter){ctx, pe, true});
}

/* The probe may be read after the caller's test: nobody else runs while this one has the token. */
static void answer_probe(struct sim_wait_record *record)
{
    const uint32_t probe = sim_load(&sim_self.assignment->probe);
    if (!has_pending() && !(sim_schedule_core.deadline && sim_schedule_core.deadline()) &&
        sim_wait_record_may_answer(record, probe))
        sim_wait_record_answer(record, probe, 0);
}

/* To come back for the deliveries would take another switch, which a long run mostly saves. */
static bool ends_by_delivering(const struct sim_wait *wait)
{
    if (wait->kind != SIM_WAIT_MEMORY || !has_pending() ||
        sim_scheduler_draw(sim_scheduler, sim_scheduler_switch_interval(sim_scheduler)) == 0)
        return false;
    sim_delivery_complete(SIM_PENDING_ALL);
    return wait->ready(wait->argument);
}

/* The watchdog takes no turns, and may wait for a lock word as it delivers. */
static bool wait_scheduled(const struct sim_wait *wait)
{
    if (!sim_token_enter())
        return false;
    if (ends_by_delivering(wait)) {
        sim_token_leave();
        return true;
    }
    struct sim_wait_record *const record = sim_wait_record_publish(&sim_self.core->run_token);
    do {
        sim_wait_watch(wait, sim_token_is_alone());
        answer_probe(record);
        sim_delivery_block(wait->eventcount);
    } while (!wait->ready(wait->argument) &&
             !(sim_delivery_some(SIM_PENDING_ALL) && wait->ready(wait->argument)));
    sim_wait_record_withdraw(record);
    sim_token_leave();
    return true;
}

/* Acted on at the next call: this may be the middle of one, where other tools hold locks. */
static bool idle(void)
{
    idled = true;
    return sim_token_takes_turns();
}

const struct sim_tool sim_schedule_tool = {.before_forks = sim_token_find_libc,
                                           .start = start,
                                           .stop = stop,
                                           .quit = sim_token_quit,
                                           .begin = begin,
                                           .end = end,
                                           .needs_every_event = true,
                                           .needs_one_cpu = true, /* the same on any machine */
                                           .access = take_access,
                                           .defer = defer,
                                           .quiet = quiet,
                                           .fence = fence,
                                           .wait = wait_scheduled,
                                           .idle = idle};
