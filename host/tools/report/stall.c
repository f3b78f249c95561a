/*
 * Each tick takes a cheap measure of the job's movement. Once that has stood still for a moment,
 * a round examines every thread that is in no wait. If none works, a second round must find them
 * all in the same state, REPORT_STALL_SECONDS later. A job that is merely slow thus pays for a look
 * at one thread every few seconds.
 *
 * A child process makes each round. It can take seconds, and a loop may need the daemon to answer.
 */
#include "host/tools/report/stall.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "host/tools/report/blocking.h"
#include "host/tools/report/history.h"
#include "host/tools/report/poll.h"
#include "host/tools/report/reason.h"
#include "host/tools/report/threads.h"
#include "host/tools/report/tracee.h"
#include "host/util/process.h"
#include "host/util/util.h"
#include "sim/segment/launch.h"
#include "sim/segment/registers.h"
#include "sim/segment/trace_lock.h"
#include "sim/util/atomic.h"
#include "sim/util/clock.h"
#include "sim/util/hash.h"

/* Times are in ticks, which stand still while the daemon is stopped. */
enum {
    SECOND = 1000 / REPORT_WATCH_MS,
    FIRST_DELAY = SECOND,
    LONGEST_DELAY = 4 * SECOND,
    LONGEST_REST = 20 * SECOND,
    REST_FACTOR = 30, /* after holding up a thread that works, for that long */
    NAPS_BEFORE_A_LOOK = 3,
    MOST_POLLS = 2 * SIM_MAX_PES,
};

enum round {
    FIRST_ROUND,
    SECOND_ROUND,
    STALLED
};

enum verdict {
    UNDECIDED,
    WORKS,
    IS_STUCK
};

/* What the rounds find, in memory that is shared with their processes. */
struct look {
    uint32_t verdict;
    uint32_t suspect; /* the PE that last worked, and most likely still does */
    uint64_t held_ns; /* whoever was found to work */
    uint64_t signatures[STALLED];
    size_t poll_count;
    struct report_poll polls[MOST_POLLS];
};

struct report_stall {
    struct report_job job;
    uint64_t now, movement, moved_at, seed_steps, written;
    uint64_t due_at, delay, rests_until;
    uint32_t suspect;

    enum round round;
    struct look *look;              /* null before the first round */
    pid_t child;                    /* 0 between rounds */
    struct report_symbols *symbols; /* the child's */
};

struct report_stall *report_stall_new(const struct report_job *job)
{
    struct report_stall *stall = host_allocate(1, sizeof *stall);
    stall->job = *job;
    report_stall_forget(stall);
    return stall;
}

/* The child is only asked to end: a kill would leave its breakpoint in a thread. */
static void start_over(struct report_stall *stall, uint64_t delay)
{
    if (stall->child && sim_load(&stall->look->verdict) == UNDECIDED)
        kill(stall->child, HOST_TRACER_SIGNAL);
    if (stall->look)
        munmap(stall->look, sizeof *stall->look);
    stall->look = NULL;
    stall->child = 0;
    stall->round = FIRST_ROUND;
    stall->delay = delay < LONGEST_DELAY ? delay : LONGEST_DELAY;
    stall->due_at = stall->now + stall->delay;
}

void report_stall_forget(struct report_stall *stall)
{
    stall->moved_at = stall->now;
    start_over(stall, FIRST_DELAY);
}

void report_stall_free(struct report_stall *stall)
{
    if (stall)
        start_over(stall, 0);
    free(stall);
}

static bool expects_timer_interrupt(const struct report_job *job, uint32_t pe)
{
    const struct sim_header *header = job->segment->header;
    struct sim_registers registers;
    if (header->map != SIM_MAP_EXACT || pread(job->segment->fd, &registers, sizeof registers,
                                              (off_t)(sim_window_at(header, report_slot(job, pe)) +
                                                      SIM_REGISTER_FILE_AT)) != sizeof registers)
        return false;
    for (unsigned timer = 0; timer < SIM_TIMERS; timer++)
        if (sim_timer_deadline(&registers, timer) &&
            !(registers.imask >> (SIM_INTERRUPT_TIMER + timer) & 1))
            return true;
    return false;
}

/* Changes when a wait begins or ends, or a process comes or goes. */
static uint64_t measure_movement(const struct report_job *job)
{
    uint64_t movement = report_seed_of(job).changes;
    for (uint32_t pe = 0; pe < job->group.pes; pe++) {
        const uint64_t marks[] = {report_waits_of(job, pe).serials, (uint64_t)report_pid(job, pe)};
        movement = sim_hash(movement, marks, sizeof marks);
    }
    return movement;
}

/* Null if there are too many. */
static struct report_poll *poll_of(struct look *look, uint32_t pe, pid_t thread)
{
    for (size_t i = 0; i < look->poll_count; i++)
        if (look->polls[i].thread == thread)
            return &look->polls[i];
    if (look->poll_count == MOST_POLLS)
        return NULL;
    look->polls[look->poll_count] = (struct report_poll){.pe = pe, .thread = thread};
    return &look->polls[look->poll_count++];
}

/* An e-lib core, which naps in their handler while it spins. */
static bool has_ticks(const struct report_stall *stall, uint32_t pe, uint64_t caught)
{
    return pe != REPORT_HOST && stall->job.segment->header->map == SIM_MAP_EXACT &&
           (caught & sim_signal_bit(SIM_INTERRUPT_SIGNAL)) && !report_seed_of(&stall->job).is_on;
}

/* A thread that has slept only a few times yet may well go on by itself. */
static bool may_poll(const struct report_stall *stall, const struct report_thread *seen)
{
    const uint64_t still_ms = (stall->now - stall->moved_at) * REPORT_WATCH_MS;
    return seen->blocking == REPORT_RUNS ||
           (seen->blocking == REPORT_SLEEPS && seen->sleep_ms <= REPORT_LONGEST_NAP_MS &&
            seen->sleep_ms * NAPS_BEFORE_A_LOOK <= still_ms);
}

static bool thread_is_stuck(struct report_stall *stall, uint32_t pe, pid_t thread, uint64_t caught)
{
    uint64_t *const signature = &stall->look->signatures[stall->round];
    const struct report_thread seen = report_read_thread(thread);
    if (seen.blocking == REPORT_AWAITS_OWN_THREAD) {
        *signature += seen.switches;
        return true;
    }
    const bool ticks = has_ticks(stall, pe, caught);
    struct report_poll *poll = poll_of(stall->look, pe, thread);
    if (!poll || !(ticks ? !host_process_is_stopped(thread) : may_poll(stall, &seen)))
        return false;
    const pid_t pid = report_pid(&stall->job, pe);
    if (!sim_trace_lock_try(stall->job.segment->fd, pid))
        return false;
    const bool polls = report_thread_polls(poll, &stall->job, stall->symbols);
    sim_trace_lock_release(stall->job.segment->fd, pid);
    if (ticks) /* they have slowed down as for a debugger */
        kill(thread, SIM_INTERRUPT_SIGNAL);
    *signature += poll->signature;
    return polls;
}

static bool process_is_stuck(struct report_stall *stall, uint32_t pe, pid_t pid)
{
    const struct sim_proc_status status = sim_proc_status(pid);
    struct report_threads outside;
    if (!status.threads || status.tracer || !report_threads_outside(&outside, &stall->job, pe))
        return false;
    /* A thread that waits in the library can tell whether a timer is due. We cannot. */
    const bool waits = pe != REPORT_HOST && report_waits_of(&stall->job, pe).count > 0;
    bool is_stuck = waits || !(report_catches_timers(status.caught) ||
                               sim_proc_has_handled_timer(pid, SIM_OWN_TIMER_SIGNALS));
    for (size_t i = 0; i < outside.count && is_stuck; i++)
        is_stuck = thread_is_stuck(stall, pe, outside.ids[i], status.caught);
    free(outside.ids);
    return is_stuck;
}

static bool pe_is_stuck(struct report_stall *stall, uint32_t pe)
{
    const struct report_job *job = &stall->job;
    const pid_t pid = report_pid(job, pe);
    if (pid == REPORT_EXITED || (job->host && (pid == 0 || report_is_at_gate(job, pe))))
        return true;
    const struct report_waits waits = report_waits_of(job, pe);
    if (pid == 0 || (stall->round == SECOND_ROUND && !waits.have_answered) ||
        expects_timer_interrupt(job, pe))
        return false;
    stall->look->signatures[stall->round] += report_hash_awaited(job, pe);
    struct sim_journal journal;
    if (report_read_journal(job, pe, &journal))
        stall->look->signatures[stall->round] += journal.collectives;
    return process_is_stuck(stall, pe, pid);
}

/* The host comes first: unless it polls, it may count on its cores to keep time. */
static enum verdict examine_job(struct report_stall *stall)
{
    const struct report_job *job = &stall->job;
    struct look *const look = stall->look;
    look->suspect = stall->suspect;
    uint64_t began_ns = sim_now_ns();
    bool is_stuck = !job->host || process_is_stuck(stall, REPORT_HOST, job->host);
    for (uint32_t i = 0; i < job->group.pes && is_stuck; i++) {
        began_ns = sim_now_ns();
        look->suspect = (stall->suspect + i) % job->group.pes;
        is_stuck = !report_tracee_is_wanted() && pe_is_stuck(stall, look->suspect);
    }
    look->held_ns = sim_now_ns() - began_ns;
    return is_stuck ? IS_STUCK : WORKS;
}

static _Noreturn void make_round(struct report_stall *stall)
{
    /* Whoever reads the daemon's pipes and sockets must not wait for this process. */
    struct sim_segment segment = *stall->job.segment;
    segment.fd = dup2(segment.fd, STDIN_FILENO);
    closefrom(STDIN_FILENO + 1);
    prctl(PR_SET_NAME, HOST_TRACER_NAME);
    stall->job.segment = &segment;
    stall->symbols = report_symbols_new();
    sim_store(&stall->look->verdict, examine_job(stall));
    _exit(0);
}

static bool begin_round(struct report_stall *stall)
{
    if (!stall->look) {
        void *const look = mmap(NULL, sizeof *stall->look, PROT_READ | PROT_WRITE,
                                MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (look == MAP_FAILED)
            return false;
        stall->look = look;
    }
    stall->look->verdict = UNDECIDED;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const pid_t child = fork();
    if (child == 0)
        make_round(stall);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    stall->child = child > 0 ? child : 0;
    return child > 0;
}

static void end_round(struct report_stall *stall)
{
    const struct look *const look = stall->look;
    stall->child = 0;
    if (sim_load(&look->verdict) != IS_STUCK) {
        const uint64_t rest = look->held_ns * REST_FACTOR / (REPORT_WATCH_MS * UINT64_C(1000000));
        stall->rests_until = stall->now + (rest < LONGEST_REST ? rest : LONGEST_REST);
        stall->suspect = look->suspect;
        start_over(stall, 2 * stall->delay);
    } else if (stall->round == FIRST_ROUND) {
        report_probe(&stall->job);
        stall->round = SECOND_ROUND;
        stall->due_at = stall->now + (uint64_t)REPORT_STALL_SECONDS * SECOND;
    } else if (look->signatures[FIRST_ROUND] == look->signatures[SECOND_ROUND]) {
        stall->round = STALLED;
    } else {
        start_over(stall, LONGEST_DELAY);
    }
}

/* The scheduler may be tracing the thread that has its token, and gives up if we trace it too. */
static bool may_upset_seed(struct report_stall *stall)
{
    const uint64_t before = stall->seed_steps;
    stall->seed_steps = report_seed_of(&stall->job).steps;
    return stall->seed_steps != 0 && stall->seed_steps == before;
}

/* A job that writes works, and a stop could cut its writev short. */
static void defer_if_it_writes(struct report_stall *stall)
{
    const struct report_job *job = &stall->job;
    const uint64_t before = stall->written;
    stall->written = job->host ? report_bytes_written(job->host) : 0;
    for (uint32_t pe = 0; pe < job->group.pes; pe++) {
        const pid_t pid = report_pid(job, pe);
        stall->written += pid > 0 ? report_bytes_written(pid) : 0;
    }
    if (stall->written != before)
        stall->due_at = stall->now + SECOND / 2;
}

static bool is_due(const struct report_stall *stall)
{
    return !stall->child && stall->round != STALLED && stall->now >= stall->due_at &&
           stall->now >= stall->rests_until;
}

bool report_stall_tick(struct report_stall *stall)
{
    stall->now++;
    const bool has_verdict = stall->child && (sim_load(&stall->look->verdict) != UNDECIDED ||
                                              kill(stall->child, 0) != 0);
    const uint64_t movement = measure_movement(&stall->job); /* after the child's last look */
    if (movement != stall->movement)
        report_stall_forget(stall);
    else if (has_verdict)
        end_round(stall);
    stall->movement = movement;
    if (is_due(stall) && stall->round == FIRST_ROUND)
        defer_if_it_writes(stall);
    if (!may_upset_seed(stall) && is_due(stall) && !begin_round(stall))
        start_over(stall, LONGEST_DELAY);
    return stall->round == STALLED;
}

void report_stall_print(FILE *out, struct report_stall *stall)
{
    const struct report_job *job = &stall->job;
    bool any_alive = false;
    for (uint32_t pe = 0; pe < job->group.pes; pe++)
        any_alive |= report_pid(job, pe) > 0;
    fprintf(out, "epimesh: stall: for %d s ", REPORT_STALL_SECONDS);
    if (!job->host)
        fputs("the PEs have only waited or polled, and nothing has changed\n", out);
    else if (any_alive)
        fputs("the host and its cores have only waited or polled, and nothing has changed\n", out);
    else
        fputs("the host has waited for cores that have all ended\n", out);
    report_waits(out, job,
                 &(struct report_standstill){stall->look->polls, stall->look->poll_count});
}
