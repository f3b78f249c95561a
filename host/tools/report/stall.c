/*
 * Each tick takes a cheap measure of the job's movement. Once that has stood still for a moment,
 * a round examines every thread that is in no wait. If none works, a second round must find them
 * all in the same state, REPORT_STALL_SECONDS later. A job that is merely slow thus pays for a look
 * at one thread every few seconds.
 */
#include "host/tools/report/stall.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "host/tools/report/blocking.h"
#include "host/tools/report/frames.h"
#include "host/tools/report/history.h"
#include "host/tools/report/poll.h"
#include "host/tools/report/reason.h"
#include "host/tools/report/threads.h"
#include "host/tools/report/waits.h"
#include "host/util/util.h"
#include "sim/segment/progress.h"
#include "sim/util/atomic.h"
#include "sim/util/clock.h"
#include "sim/util/hash.h"

/* Times are in ticks, which stand still while the daemon is stopped. */
enum {
    SECOND = 1000 / REPORT_WATCH_MS,
    FIRST_DELAY = SECOND,
    LONGEST_DELAY = 4 * SECOND,
    LONGEST_REST = 20 * SECOND,
    REST_FACTOR = 10, /* after holding up a thread that works, for that long */
    NAPS_BEFORE_A_LOOK = 3,
    HOST_PATIENCE = 30 * SECOND,
    MOST_HOST_POLLS = 256,
};

static const uint64_t FOLLOWING_NS = UINT64_C(3000000000);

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

/* Shared with the child process that examines a host; see examine_host. */
struct host_look {
    uint32_t verdict;
    uint64_t began_at, signature;
    size_t poll_count;
    struct report_poll polls[MOST_HOST_POLLS];
};

struct report_stall {
    struct report_job job;
    uint64_t now, movement, moved_at, seed_steps, written;
    uint64_t due_at, delay, rests_until;

    enum round round;
    uint32_t suspect;  /* the PE that last worked, and most likely still does */
    uint32_t examined; /* how many PEs this round has, from that one on; the host comes last */
    uint64_t signatures[STALLED];
    struct report_symbols *symbols;
    struct report_poll *polls;
    size_t poll_count;
    struct host_look *host_look; /* null unless that child is at work */
};

struct report_stall *report_stall_new(const struct report_job *job)
{
    struct report_stall *stall = host_allocate(1, sizeof *stall);
    stall->job = *job;
    report_stall_forget(stall);
    return stall;
}

/* The child ends by itself: a kill would leave its breakpoint in the host. */
static void drop_host_look(struct report_stall *stall)
{
    if (stall->host_look)
        munmap(stall->host_look, sizeof *stall->host_look);
    stall->host_look = NULL;
}

static void start_over(struct report_stall *stall, uint64_t delay)
{
    drop_host_look(stall);
    free(stall->polls);
    stall->polls = NULL;
    stall->poll_count = stall->examined = 0;
    stall->round = FIRST_ROUND;
    stall->signatures[FIRST_ROUND] = stall->signatures[SECOND_ROUND] = 0;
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

/* False unless it is a core of the exact map. */
static bool read_window(const struct report_job *job, uint32_t pe, uint32_t offset, void *to,
                        size_t bytes)
{
    const struct sim_header *header = job->segment->header;
    return header->map == SIM_MAP_EXACT &&
           pread(job->segment->fd, to, bytes,
                 (off_t)(sim_window_at(header, report_slot(job, pe)) + offset)) == (ssize_t)bytes;
}

static uint64_t read_progress(const struct report_job *job, uint32_t pe)
{
    struct sim_progress progress;
    return read_window(job, pe, SIM_PROGRESS_AT, &progress, sizeof progress)
               ? (uint64_t)progress.moves + progress.timed_us
               : 0;
}

static bool expects_timer_interrupt(const struct report_job *job, uint32_t pe)
{
    struct sim_registers registers;
    if (!read_window(job, pe, SIM_REGISTER_FILE_AT, &registers, sizeof registers))
        return false;
    for (unsigned timer = 0; timer < SIM_TIMERS; timer++)
        if (sim_timer_deadline(&registers, timer) &&
            !(registers.imask >> (SIM_INTERRUPT_TIMER + timer) & 1))
            return true;
    return false;
}

/* Changes when a wait begins or ends, a process comes or goes, or the library sees a core work. */
static uint64_t measure_movement(const struct report_job *job)
{
    uint64_t movement = report_seed_changes(job);
    for (uint32_t pe = 0; pe < job->group.pes; pe++) {
        const uint64_t marks[] = {report_waits_of(job, pe).serials, (uint64_t)report_pid(job, pe),
                                  read_progress(job, pe)};
        movement = sim_hash(movement, marks, sizeof marks);
    }
    return movement;
}

static struct report_poll *poll_of(struct report_stall *stall, uint32_t pe, pid_t thread)
{
    for (size_t i = 0; i < stall->poll_count; i++)
        if (stall->polls[i].thread == thread)
            return &stall->polls[i];
    stall->polls =
        host_check_memory(reallocarray(stall->polls, stall->poll_count + 1, sizeof *stall->polls));
    stall->polls[stall->poll_count] = (struct report_poll){.pe = pe, .thread = thread};
    return &stall->polls[stall->poll_count++];
}

/*
 * An e-lib core's own ticks have found it in the same few states all this time, and stepping it
 * would disturb them. Unless it is in the C library, it spins.
 */
static bool spins_between_ticks(struct report_stall *stall, struct report_poll *poll)
{
    poll->is_unfollowed = true;
    if (report_trace_thread(&poll->trace, stall->symbols, poll->thread, 0))
        return false;
    report_trace_drop(&poll->trace, poll->trace.interrupted);
    return report_first_own_frame(stall->symbols, poll->thread, &poll->trace) == 0;
}

static bool has_ticks(const struct report_stall *stall, uint32_t pe, uint64_t caught)
{
    return pe != REPORT_HOST && stall->job.segment->header->map == SIM_MAP_EXACT &&
           (caught & sim_signal_bit(SIM_INTERRUPT_SIGNAL)) && !report_is_seeded(&stall->job);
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
    uint64_t *const signature = &stall->signatures[stall->round];
    const struct report_thread seen = report_read_thread(thread);
    if (seen.blocking == REPORT_AWAITS_KIN) {
        *signature += seen.switches;
        return true;
    }
    struct report_poll *poll = poll_of(stall, pe, thread);
    if (has_ticks(stall, pe, caught))
        return sim_proc_status(thread).state != 'T' && spins_between_ticks(stall, poll);
    if (!may_poll(stall, &seen) || !report_thread_polls(poll, &stall->job, stall->symbols))
        return false;
    *signature += poll->signature;
    return true;
}

static bool process_is_stuck(struct report_stall *stall, uint32_t pe, pid_t pid)
{
    const struct sim_proc_status status = sim_proc_status(pid);
    struct report_threads outside;
    if (!status.threads || status.tracer || !report_threads_outside(&outside, &stall->job, pe))
        return false;
    /* A thread that waits in the library can tell whether an alarm is due. We cannot. */
    const bool waits = pe != REPORT_HOST && report_waits_of(&stall->job, pe).count > 0;
    bool is_stuck = waits || !report_catches_timers(status.caught);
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
    stall->signatures[stall->round] += report_hash_awaited(job, pe);
    struct sim_journal journal;
    if (report_read_journal(job, pe, &journal))
        stall->signatures[stall->round] += journal.collectives;
    return process_is_stuck(stall, pe, pid);
}

static _Noreturn void examine_host_in_child(struct report_stall *stall, struct host_look *look)
{
    /* Whoever reads the daemon's pipes and sockets must not wait for this process. */
    struct sim_segment segment = *stall->job.segment;
    segment.fd = dup2(segment.fd, STDIN_FILENO);
    closefrom(STDIN_FILENO + 1);
    stall->job.segment = &segment;
    stall->symbols = report_symbols_new();

    bool is_stuck = true;
    for (uint32_t i = stall->examined; i < stall->job.group.pes && is_stuck; i++)
        is_stuck = pe_is_stuck(stall, (stall->suspect + i) % stall->job.group.pes);
    is_stuck = is_stuck && process_is_stuck(stall, REPORT_HOST, stall->job.host);
    look->signature = stall->signatures[stall->round];
    for (size_t i = 0; i < stall->poll_count && look->poll_count < MOST_HOST_POLLS; i++)
        look->polls[look->poll_count++] = stall->polls[i];
    sim_store(&look->verdict, is_stuck ? IS_STUCK : WORKS);
    _exit(0);
}

static bool begin_host_look(struct report_stall *stall)
{
    struct host_look *look =
        mmap(NULL, sizeof *look, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (look == MAP_FAILED)
        return false;
    look->began_at = stall->now;
    stall->host_look = look;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const pid_t child = fork();
    if (child == 0)
        examine_host_in_child(stall, look);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return child > 0;
}

/*
 * A host's loop may make requests of the daemon, so the daemon cannot be the one to follow it.
 * Under --seed the same goes for its cores, which take turns with it. The child takes all that
 * remain.
 */
static enum verdict examine_host(struct report_stall *stall)
{
    if (!stall->job.host)
        return IS_STUCK;
    if (!stall->host_look && !begin_host_look(stall))
        return WORKS;
    const struct host_look *look = stall->host_look;
    const enum verdict verdict = sim_load(&look->verdict);
    if (verdict == UNDECIDED)
        return stall->now - look->began_at < HOST_PATIENCE ? UNDECIDED : WORKS;
    stall->signatures[stall->round] = look->signature;
    for (size_t i = 0; i < look->poll_count; i++)
        *poll_of(stall, look->polls[i].pe, look->polls[i].thread) = look->polls[i];
    drop_host_look(stall);
    return verdict;
}

static void end_round(struct report_stall *stall)
{
    stall->examined = 0;
    if (stall->round == FIRST_ROUND) {
        report_probe(&stall->job);
        stall->round = SECOND_ROUND;
        stall->due_at = stall->now + (uint64_t)REPORT_STALL_SECONDS * SECOND;
    } else if (stall->signatures[FIRST_ROUND] == stall->signatures[SECOND_ROUND] &&
               measure_movement(&stall->job) == stall->movement) {
        stall->round = STALLED;
    } else {
        start_over(stall, LONGEST_DELAY);
    }
}

/* For about a tick at a time, so that the daemon gets on with its other work. */
static void continue_round(struct report_stall *stall)
{
    const uint64_t tick_ns = REPORT_WATCH_MS * UINT64_C(1000000), began_ns = sim_now_ns();
    const uint32_t pes = stall->job.group.pes;
    for (uint64_t now_ns = began_ns; now_ns - began_ns < tick_ns; now_ns = sim_now_ns()) {
        const bool is_host =
            stall->examined == pes || (stall->job.host && report_is_seeded(&stall->job));
        const uint32_t pe = (stall->suspect + stall->examined) % pes;
        const enum verdict verdict = is_host                  ? examine_host(stall)
                                     : pe_is_stuck(stall, pe) ? IS_STUCK
                                                              : WORKS;
        if (verdict == UNDECIDED)
            return;
        stall->examined++;
        if (verdict == WORKS) {
            const uint64_t rest = (sim_now_ns() - now_ns) * REST_FACTOR / tick_ns;
            stall->rests_until = stall->now + (rest < LONGEST_REST ? rest : LONGEST_REST);
            stall->suspect = pe;
            start_over(stall, 2 * stall->delay);
            return;
        }
        if (is_host) {
            end_round(stall);
            return;
        }
    }
}

/* The scheduler may be tracing the thread that has its token, and gives up if we trace it too. */
static bool may_upset_seed(struct report_stall *stall)
{
    const uint64_t before = stall->seed_steps;
    stall->seed_steps = report_seed_steps(&stall->job);
    return stall->seed_steps != 0 && stall->seed_steps == before;
}

/* A job that writes works, and a stop could cut a write to a pipe short. */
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
    return stall->round != STALLED && stall->now >= stall->due_at &&
           stall->now >= stall->rests_until;
}

bool report_stall_tick(struct report_stall *stall)
{
    stall->now++;
    const uint64_t movement = measure_movement(&stall->job);
    if (movement != stall->movement)
        report_stall_forget(stall);
    stall->movement = movement;
    if (is_due(stall) && stall->round == FIRST_ROUND && stall->examined == 0)
        defer_if_it_writes(stall);
    if (!may_upset_seed(stall) && is_due(stall)) {
        stall->symbols = report_symbols_new(); /* libraries come and go */
        continue_round(stall);
        report_symbols_free(stall->symbols);
    }
    return stall->round == STALLED;
}

/* Now that the cores are stuck, it does no harm to find out what they read. */
static void follow_spinning_cores(struct report_stall *stall)
{
    struct report_symbols *symbols = report_symbols_new();
    const uint64_t began_ns = sim_now_ns();
    for (size_t i = 0; i < stall->poll_count && sim_now_ns() - began_ns < FOLLOWING_NS; i++) {
        struct report_poll followed = stall->polls[i];
        if (followed.is_unfollowed && report_thread_polls(&followed, &stall->job, symbols))
            stall->polls[i] = followed;
    }
    report_symbols_free(symbols);
}

void report_stall_print(FILE *out, struct report_stall *stall)
{
    const struct report_job *job = &stall->job;
    follow_spinning_cores(stall);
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
    report_table_of_job(out, job, &(struct report_standstill){stall->polls, stall->poll_count});
}
