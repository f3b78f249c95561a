#include "sim/token/run_token.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/segment/chip.h"
#include "sim/segment/eventcount.h"
#include "sim/token/signals.h"
#include "sim/token/watchdog.h"
#include "sim/util/clock.h"
#include "sim/util/cpus.h"

enum {
    IDLE_LOOK_US = 2000, /* for each actor: how often a blocked one looks while nobody runs */
    RELAY_YIELDS = 64,
    RELAY_NAP_US = 100,
    NANOSECONDS = 1000 * 1000 * 1000,
    LONGEST_PAUSE_SECONDS = 1 << 20,
};

struct sim_scheduler *sim_scheduler;
struct sim_token_client sim_token_client;

static struct sim_eventcount *own_eventcount;
static bool was_away;        /* the token has left this process since one of its threads last ran */
static bool awaits_starters; /* they must run at its next step */
static SIM_THREAD_LOCAL unsigned depth;
static SIM_THREAD_LOCAL bool is_left_out;

/* Copies of standard output and error, which the program may close or redirect. */
static int pipes[2] = {-1, -1};

static void copy_pipes(void)
{
    for (int i = 0; i < 2; i++) {
        struct stat file;
        if (fstat(STDOUT_FILENO + i, &file) == 0 && S_ISFIFO(file.st_mode))
            pipes[i] = fcntl(STDOUT_FILENO + i, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    }
}

static void forget_in_child(void)
{
    sim_scheduler = NULL;
}

bool sim_token_open(const struct sim_token_client *client, bool register_core)
{
    const struct sim_header *const header = client->segment->header;
    const bool is_host = client->process == SIM_SCHEDULER_HOST;
    const uint32_t actor =
        is_host ? sim_actor_of_host(header) : sim_actor_of_core(header, client->process);
    sim_token_client = *client;
    sim_scheduler = sim_segment_map_area(client->segment, SIM_AREA_SCHEDULE);
    if (!sim_scheduler)
        return false;
    was_away = true;
    own_eventcount = sim_scheduler_eventcount(sim_scheduler, client->segment, client->process);
    if (!is_host)
        copy_pipes();
    pthread_atfork(NULL, NULL, forget_in_child);
    sim_token_lock();
    if (register_core)
        sim_scheduler_add(sim_scheduler, actor, client->process, SIM_ACTOR_LOADED);
    sim_scheduler->actors[actor].is_starting |= register_core;
    sim_token_unlock();
    sim_store(&sim_scheduler->joined, 1);
    depth++;
    const bool begun = sim_thread_begin_first(actor) && sim_watchdog_start();
    depth--;
    return begun;
}

/* Only unscheduled threads, watchdogs and the daemon ever contend for it. */
void sim_token_lock(void)
{
    while (!sim_replace(&sim_scheduler->lock, 0, 1))
        sim_cpus_yield();
}

void sim_token_unlock(void)
{
    sim_store(&sim_scheduler->lock, 0);
}

struct sim_actor *sim_token_actor(void)
{
    return &sim_scheduler->actors[sim_this_thread->actor];
}

bool sim_token_is_held_by(const struct sim_thread *thread)
{
    return __atomic_load_n(&sim_scheduler->holder, __ATOMIC_SEQ_CST) == thread->actor;
}

bool sim_token_output_is_relayed(void)
{
    for (int i = 0; i < 2; i++) {
        int unread = 0;
        if (pipes[i] >= 0 && ioctl(pipes[i], FIONREAD, &unread) == 0 && unread > 0)
            return false;
    }
    return true;
}

/* The daemon reads pipes in any order, so only one may hold anything at a time. */
static void await_relay(void)
{
    for (unsigned tries = 0; !sim_token_output_is_relayed(); tries++) {
        struct pollfd closed[2] = {{.fd = pipes[0]}, {.fd = pipes[1]}};
        if (tries < RELAY_YIELDS)
            sim_cpus_yield();
        else if (ppoll(closed, 2, &(struct timespec){0, RELAY_NAP_US * 1000L}, NULL) > 0)
            break;
    }
}

static uint32_t choose(void)
{
    const bool is_ending = sim_token_client.is_ending && sim_token_client.is_ending();
    return sim_scheduler_choose(sim_scheduler, sim_token_client.segment,
                                is_ending ? sim_token_client.process : SIM_SCHEDULER_ANY);
}

static uint32_t process_of(uint32_t actor)
{
    return actor == SIM_SCHEDULER_NOBODY ? actor : sim_scheduler->actors[actor].process;
}

void sim_token_pass(const struct sim_thread *holder, bool advances)
{
    const int saved = errno;
    sim_threads_unpark();
    if (advances)
        sim_scheduler_advance(sim_scheduler, sim_token_client.segment);
    uint32_t next = choose();
    if (process_of(next) != sim_token_client.process && !sim_token_output_is_relayed()) {
        sim_token_unlock();
        await_relay();
        sim_token_lock();
        next = choose();
    }
    const uint32_t process = process_of(next);
    const bool moves = !holder || next != holder->actor;
    was_away = was_away || process != sim_token_client.process;
    if (moves) {
        sim_watchdog_follow(NULL);
        __atomic_store_n(&sim_scheduler->holder, next, __ATOMIC_SEQ_CST);
    }
    sim_token_unlock();
    struct sim_eventcount *const eventcount =
        moves ? sim_scheduler_eventcount(sim_scheduler, sim_token_client.segment, process) : NULL;
    if (eventcount)
        sim_eventcount_notify(eventcount);
    errno = saved;
}

static bool take_if_free(void)
{
    if (sim_load(&sim_scheduler->holder) != SIM_SCHEDULER_NOBODY)
        return false;
    sim_token_lock();
    const bool taken =
        sim_replace(&sim_scheduler->holder, SIM_SCHEDULER_NOBODY, sim_this_thread->actor);
    sim_token_unlock();
    return taken;
}

static void resume(void)
{
    struct sim_actor *const actor = sim_token_actor();
    sim_token_lock();
    actor->state = SIM_ACTOR_READY;
    actor->yielded_at = actor->deadline = actor->is_polling = 0;
    if (actor->time < sim_scheduler->now)
        actor->time = sim_scheduler->now;
    const bool has_returned = was_away;
    was_away = false;
    sim_token_unlock();
    sim_watchdog_follow(sim_this_thread);
    if (has_returned && sim_token_client.resumed)
        sim_token_client.resumed();
}

/* A blocked thread that wakes also takes the token if it is free, to test its condition again. */
void sim_token_await(bool looks_when_idle)
{
    while (!sim_token_is_held_by(sim_this_thread)) {
        const uint32_t epoch = sim_eventcount_prepare_wait(own_eventcount);
        if (sim_token_is_held_by(sim_this_thread))
            break;
        sim_futex_wait(&own_eventcount->epoch, epoch,
                       looks_when_idle ? IDLE_LOOK_US * sim_load(&sim_scheduler->used) : 0);
        if (looks_when_idle && take_if_free())
            break;
    }
    resume();
}

static void take(void)
{
    struct sim_actor *const actor = sim_token_actor();
    if (sim_token_is_held_by(sim_this_thread) && sim_watchdog_follows(sim_this_thread))
        return;
    sim_token_lock();
    if (actor->state != SIM_ACTOR_LOADED)
        actor->state = SIM_ACTOR_READY;
    sim_token_unlock();
    if (actor->state != SIM_ACTOR_LOADED)
        take_if_free();
    sim_token_await(false);
}

/* One that pthread_create did not start, or started before the process took turns. */
static bool adopt_thread(void)
{
    sim_token_warn("has a thread that did not start in its turn");
    struct sim_thread *const thread = sim_thread_add();
    if (thread)
        sim_thread_begin(thread);
    return thread != NULL;
}

bool sim_token_enter(void)
{
    if (!sim_token_takes_turns())
        return false;
    if (depth++ > 0)
        return true;
    if (!sim_this_thread && !adopt_thread()) {
        sim_token_quit();
        return false;
    }
    sim_watchdog_enter_library(sim_this_thread);
    take();
    return true;
}

void sim_token_leave(void)
{
    if (sim_token_takes_turns() && depth == 1)
        sim_watchdog_leave_library(sim_this_thread);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    depth--;
}

bool sim_token_takes_turns(void)
{
    return sim_scheduler && !is_left_out;
}

bool sim_token_has_turn(void)
{
    return sim_token_takes_turns() && depth > 0;
}

bool sim_token_is_in_program(void)
{
    return sim_token_takes_turns() && depth == 0;
}

void sim_token_inherit(struct sim_thread *thread)
{
    sim_this_thread = thread;
    is_left_out = false;
}

unsigned sim_token_call_out(void)
{
    const unsigned before = depth;
    if (before > 0) {
        depth = 1;
        sim_token_leave();
    }
    return before;
}

void sim_token_call_in(unsigned before)
{
    if (before > 0)
        sim_token_enter();
    depth = before;
}

void sim_token_quit(void)
{
    is_left_out = true;
}

void sim_token_withdraw(void)
{
    if (!sim_token_enter())
        return;
    sim_signals_stop_ticks(sim_this_thread);
    sim_token_lock();
    sim_token_actor()->state = SIM_ACTOR_NONE;
    sim_token_pass(sim_this_thread, true);
    sim_token_quit();
    sim_token_leave();
}

void sim_token_step(uint32_t other, enum sim_step step)
{
    const uint32_t own = sim_this_thread->actor;
    sim_token_lock();
    const bool chooses =
        sim_scheduler_step(sim_scheduler, own, other == SIM_SCHEDULER_NOBODY ? own : other);
    if (!chooses && step == SIM_STEP_ON && !awaits_starters) {
        sim_token_unlock();
        return;
    }
    awaits_starters = false;
    if (step == SIM_STEP_YIELD)
        sim_scheduler_yield(sim_scheduler, own);
    else if (step == SIM_STEP_POLL)
        sim_scheduler_poll(sim_scheduler, own);
    sim_token_pass(sim_this_thread, step != SIM_STEP_ON);
    if (step != SIM_STEP_ON || !sim_watchdog_follows(sim_this_thread))
        sim_token_await(false);
}

void sim_token_end_start(void)
{
    if (!sim_token_actor()->is_starting)
        return;
    sim_token_lock();
    sim_scheduler_end_start(sim_scheduler, sim_this_thread->actor);
    awaits_starters = true;
    sim_token_unlock();
}

void sim_token_poll(void)
{
    if (sim_token_client.deliver_some)
        sim_token_client.deliver_some();
    sim_token_step(SIM_SCHEDULER_NOBODY, SIM_STEP_POLL);
}

void sim_token_block(struct sim_eventcount *eventcount)
{
    struct sim_actor *const actor = sim_token_actor();
    sim_token_lock();
    actor->state = SIM_ACTOR_BLOCKED;
    actor->is_starting = false;
    actor->eventcount_at = (uintptr_t)eventcount - (uintptr_t)sim_token_client.segment->header;
    actor->epoch = sim_eventcount_prepare_wait(eventcount);
    actor->looked_at = sim_scheduler->steps;
    actor->has_pending = sim_token_client.has_pending && sim_token_client.has_pending();
    sim_scheduler_yield(sim_scheduler, sim_this_thread->actor);
    sim_token_pass(sim_this_thread, true);
    sim_token_await(true);
}

void sim_token_pause(uint64_t cycles)
{
    struct sim_actor *const actor = sim_token_actor();
    sim_token_lock();
    sim_scheduler_step(sim_scheduler, sim_this_thread->actor, sim_this_thread->actor);
    actor->state = SIM_ACTOR_ASLEEP;
    actor->deadline = actor->time + cycles;
    sim_token_pass(sim_this_thread, true);
    sim_token_await(false);
}

static void leave_if_cancelled(void *unused)
{
    (void)unused;
    sim_token_leave();
}

int sim_token_sleep(const struct timespec *request, struct timespec *remaining,
                    int (*sleep)(const struct timespec *request, struct timespec *remaining))
{
    if (!sim_token_is_in_program() || !request || request->tv_sec < 0 ||
        request->tv_sec > LONGEST_PAUSE_SECONDS || request->tv_nsec < 0 ||
        request->tv_nsec >= NANOSECONDS || !sim_token_enter())
        return sleep(request, remaining);
    const int64_t asked = (int64_t)request->tv_sec * NANOSECONDS + request->tv_nsec;
    const int64_t ends = (int64_t)sim_now_ns() + asked;
    if (sim_token_client.deliver_all)
        sim_token_client.deliver_all();
    sim_token_pause(1 + (uint64_t)asked * SIM_CHIP_MEGAHERTZ / 1000);
    const int64_t left = ends - (int64_t)sim_now_ns();
    const struct timespec rest = {left > 0 ? (time_t)(left / NANOSECONDS) : 0,
                                  left > 0 ? (long)(left % NANOSECONDS) : 0};
    int failure;
    pthread_cleanup_push(leave_if_cancelled, NULL);
    failure = sleep(&rest, remaining);
    pthread_cleanup_pop(true);
    return failure;
}

void sim_token_warn(const char *what_it_did)
{
    if (sim_add(&sim_scheduler->stalls, 1) != 0)
        return;
    char who[SIM_NAME_BYTES] = "the host";
    snprintf(sim_scheduler->why_unordered, sizeof sim_scheduler->why_unordered, "%s %s",
             sim_token_client.pe < 0 ? who : "a PE", what_it_did);
    if (sim_token_client.pe >= 0)
        snprintf(who, sizeof who, "PE %d", sim_token_client.pe);
    dprintf(STDERR_FILENO, "epimesh: note: %s %s, so this seed may not repeat\n", who, what_it_did);
}
