/*
 * Proves a deadlock in three looks. The first notes every wait. The second finds the same waits,
 * and every other thread blocked until a thread of its own PE wakes it: from then on nobody can
 * write. It then has every waiter test its condition again. The third finds the same waits still,
 * each with the answer "not yet", and that no blocked thread has run in between.
 */
#include "host/tools/report/report.h"

#include <stdlib.h>

#include "host/tools/report/blocking.h"
#include "host/tools/report/threads.h"
#include "host/util/util.h"
#include "sim/util/hash.h"

enum {
    TICKS_BETWEEN_PROBES = 20
};

enum stage {
    MOVING,
    STILL,
    PROBED
};

struct look {
    uint64_t waits, blocked; /* hashes: of the waits, and of how often the other threads have run */
    bool any_alive, have_answered;
};

struct report_watch {
    struct report_job job;
    enum stage stage;
    uint32_t unanswered;
    uint32_t suspect; /* the PE that last ran, and most likely still does */
    struct look last;
};

struct report_watch *report_watch_new(const struct report_job *job)
{
    struct report_watch *watch = host_allocate(1, sizeof *watch);
    watch->job = *job;
    return watch;
}

void report_watch_forget(struct report_watch *watch)
{
    watch->stage = MOVING;
}

static struct look look_at_waits(const struct report_job *job)
{
    struct look look = {.have_answered = true};
    for (uint32_t pe = 0; pe < job->group.pes; pe++) {
        const bool is_alive = !report_has_exited(job, pe);
        const struct report_waits waits = report_waits_of(job, pe);
        const uint64_t marks[] = {is_alive, waits.count, waits.serials};
        look.waits = sim_hash(look.waits, marks, sizeof marks);
        look.any_alive |= is_alive;
        look.have_answered &= waits.have_answered;
    }
    return look;
}

/* Counts the threads that are in no wait, up to the first that is not blocked. */
static size_t count_blocked(const struct report_job *job, uint32_t pe, struct look *look)
{
    struct report_threads outside;
    if (!report_threads_outside(&outside, job, pe))
        return 0;
    size_t blocked = 0;
    for (; blocked < outside.count; blocked++) {
        const struct report_thread seen = report_read_thread(outside.ids[blocked]);
        if (seen.blocking != REPORT_AWAITS_OWN_THREAD)
            break;
        const uint64_t marks[] = {(uint64_t)outside.ids[blocked], seen.switches};
        look->blocked += sim_hash(0, marks, sizeof marks);
    }
    free(outside.ids);
    return blocked;
}

/* A debugger may change anything, and a signal's handler may post a semaphore. */
static bool is_at_rest(const struct report_job *job, uint32_t pe, struct look *look)
{
    const pid_t pid = report_pid(job, pe);
    if (pid <= 0)
        return pid == REPORT_EXITED;
    const size_t waits = report_waits_of(job, pe).count;
    struct sim_proc_status status = sim_proc_status(pid);
    if (status.threads == 0 || status.tracer)
        return false;
    if (report_count_threads(job, pe, &status) == waits)
        return waits > 0;
    if (report_catches_wakers(status.caught))
        return false;
    const size_t blocked = count_blocked(job, pe, look);
    status = sim_proc_status(pid); /* a listing can miss a thread that starts meanwhile */
    return blocked > 0 && report_count_threads(job, pe, &status) == waits + blocked;
}

static bool all_are_at_rest(struct report_watch *watch, struct look *look)
{
    for (uint32_t i = 0; i < watch->job.group.pes; i++) {
        const uint32_t pe = (watch->suspect + i) % watch->job.group.pes;
        if (!is_at_rest(&watch->job, pe, look)) {
            watch->suspect = pe;
            return false;
        }
    }
    return true;
}

bool report_watch_tick(struct report_watch *watch)
{
    const struct look last = watch->last;
    struct look look = look_at_waits(&watch->job);
    /* Looking at the waits again makes sure that none has ended while /proc was read. */
    const bool is_still = watch->stage != MOVING && look.any_alive && look.waits == last.waits &&
                          all_are_at_rest(watch, &look) &&
                          look_at_waits(&watch->job).waits == last.waits;
    watch->last = look;
    if (!is_still || (watch->stage == PROBED && look.blocked != last.blocked)) {
        watch->stage = STILL;
        return false;
    }
    if (watch->stage == PROBED && look.have_answered)
        return true;
    /* A thread that expects a signal does not answer. Ask again: it may have come by now. */
    if (watch->stage == STILL || ++watch->unanswered % TICKS_BETWEEN_PROBES == 0)
        report_probe(&watch->job);
    watch->stage = PROBED;
    return false;
}

void report_deadlock(FILE *out, const struct report_job *job)
{
    uint32_t alive = 0;
    for (uint32_t pe = 0; pe < job->group.pes; pe++)
        alive += !report_has_exited(job, pe);
    fputs("epimesh: deadlock: ", out);
    if (job->group.pes == 1)
        fputs("the only PE is waiting\n", out);
    else if (alive == job->group.pes)
        fprintf(out, "all %u PEs are waiting\n", alive);
    else
        fprintf(out, "%u of %u PEs %s waiting, and the rest have exited\n", alive, job->group.pes,
                alive == 1 ? "is" : "are");
    report_waits(out, job, &(struct report_standstill){0});
}
